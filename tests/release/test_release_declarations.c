/* Today's headers give every released name the size, offset, type and value that it had. */
#include "declarations.h"

#include <stdio.h>
#include <stdlib.h>

int main(void)
{
    int count = 0, changed = 0;
    for (; FROZEN_DECLARATIONS[count].name; count++) {
        const named_value was = FROZEN_DECLARATIONS[count], is = CURRENT_DECLARATIONS[count];
        if (is.value != was.value) {
            printf("%s was %.17g and is now %.17g\n", was.name, was.value, is.value);
            changed++;
        }
    }
    printf("%d of %d values have changed\n", changed, count);
    return changed ? EXIT_FAILURE : EXIT_SUCCESS;
}
