#include "platform/system.h"

#include <wchar.h>
