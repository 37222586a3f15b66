/* In a grid, each column is much like the next. In a list of points, the first three hold different
 * quantities. The first column of either may be labels, so the second and third count most. */
#include "terrain/io/table_layout.h"

#include "math/scalar.h"
#include "util/statistics.h"

enum { TALL = 4 }; /* rows for each column */

/* A column and the one after it. Each figure is a mean of absolute values, or NaN. */
typedef struct column_pair {
    double step;      /* between the two, within a row */
    double shuffled;  /* between the two, from one row to another */
    double spread[2]; /* within each, from one row to another */
    double size;      /* of the larger value in a row */
    double bend;      /* the second difference, with the column after both */
} column_pair;

typedef struct mean {
    double sum, count;
} mean;

double *talus_table_sample_row(talus_table_sample *sample)
{
    /* Reservoir sampling */
    const size_t row = sample->rows++;
    const size_t slot =
        row < TALUS_SAMPLED_ROWS ? row : talus_random_bits(&sample->random) % sample->rows;
    if (slot >= TALUS_SAMPLED_ROWS)
        return NULL;
    for (int column = 0; column < TALUS_SAMPLED_COLUMNS; column++)
        sample->values[slot][column] = NAN;
    return sample->values[slot];
}

static void add(mean *total, double value)
{
    total->sum += isnan(value) ? 0 : fabs(value);
    total->count += isnan(value) ? 0 : 1;
}

static double mean_of(mean total)
{
    return total.count > 0 ? total.sum / total.count : NAN;
}

static double value_at(const talus_table_sample *sample, int row, int column)
{
    const double value = column < TALUS_SAMPLED_COLUMNS ? sample->values[row][column] : NAN;
    return talus_is_customary_nodata(value) ? NAN : value;
}

static column_pair compare_columns(const talus_table_sample *sample, int column)
{
    const int rows = sample->rows < TALUS_SAMPLED_ROWS ? (int)sample->rows : TALUS_SAMPLED_ROWS;
    mean step = {0}, shuffled = {0}, spread[2] = {{0}}, size = {0}, bend = {0};
    for (int row = 0; row < rows; row++) {
        const double left = value_at(sample, row, column);
        const double right = value_at(sample, row, column + 1);
        add(&step, right - left);
        add(&size, fabs(left) > fabs(right) ? left : right);
        add(&bend, left - 2 * right + value_at(sample, row, column + 2));
        for (int other = 0; other < rows; other++) {
            if (other == row)
                continue;
            add(&shuffled, value_at(sample, other, column + 1) - left);
            add(&spread[0], value_at(sample, other, column) - left);
            add(&spread[1], value_at(sample, other, column + 1) - right);
        }
    }
    return (column_pair){mean_of(step),
                         mean_of(shuffled),
                         {mean_of(spread[0]), mean_of(spread[1])},
                         mean_of(size),
                         mean_of(bend)};
}

static bool is_correlated(const column_pair *pair)
{
    return pair->step <= pair->shuffled / 2;
}

/* Whether the pairs from `first` on are correlated, or lie on straight slopes. */
static bool is_smooth(const column_pair *pairs, int first, int count)
{
    int correlated = 0;
    double bends = 0, steps = 0;
    for (int i = first; i < count; i++) {
        correlated += is_correlated(&pairs[i]);
        bends += i + 1 < count ? pairs[i].bend : 0;
        steps += i + 1 < count ? pairs[i].step : 0;
    }
    if (is_correlated(&pairs[first]) && is_correlated(&pairs[first + 1]) &&
        4 * correlated >= 3 * (count - first))
        return true;
    return count > 2 && bends < steps / 4 && pairs[first].bend < pairs[first].step / 4;
}

/* Whether two columns differ by a good part of their size, and in a way that noise does not. */
static bool are_different_quantities(const column_pair *pair, bool tall)
{
    const double narrow = talus_min(pair->spread[0], pair->spread[1]);
    const double wide = talus_max(pair->spread[0], pair->spread[1]);
    return pair->step > pair->size / 5 && !is_correlated(pair) &&
           (tall || wide > 3 * narrow || pair->step > 3 * wide);
}

/* Whether every column from the second on is within a tenth of the next. */
static bool are_all_close(const column_pair *pairs, int count)
{
    for (int i = 1; i < count; i++)
        if (!(pairs[i].step <= pairs[i].size / 10))
            return false;
    return count > 3;
}

/* Many columns are a grid, however rough, unless the first few stand apart from the rest. */
static talus_layout layout_of_wide(const talus_table_sample *sample, const column_pair *pairs,
                                   int count)
{
    double steps[TALUS_SAMPLED_COLUMNS];
    for (int i = 2; i < count; i++)
        steps[i - 2] = isnan(pairs[i].step) ? 0 : pairs[i].step;
    const double typical = talus_quantile(steps, (size_t)count - 2, 0.5);
    const bool tall = sample->rows >= TALL * sample->columns;
    for (int i = 1; i <= 2 && !is_correlated(&pairs[1]); i++) {
        const column_pair *const pair = &pairs[i];
        const bool plainly = tall || (typical > 0 && pair->step > 64 * typical) ||
                             pair->step > 3 * talus_max(pair->spread[0], pair->spread[1]);
        if (pair->step > 8 * typical && are_different_quantities(pair, false))
            return plainly ? TALUS_LAYOUT_POINTS : TALUS_LAYOUT_AUTO;
    }
    return tall && sample->columns / 4 <= TALUS_MOST_POINT_COLUMNS ? TALUS_LAYOUT_AUTO
                                                                   : TALUS_LAYOUT_GRID;
}

talus_layout talus_table_layout(const talus_table_sample *sample)
{
    const int count =
        (sample->columns < TALUS_SAMPLED_COLUMNS ? (int)sample->columns : TALUS_SAMPLED_COLUMNS) -
        1;
    column_pair pairs[TALUS_SAMPLED_COLUMNS] = {{0}};
    for (int i = 0; i < count; i++)
        pairs[i] = compare_columns(sample, i);
    if (is_smooth(pairs, 0, count) || (count > 3 && is_smooth(pairs, 1, count)))
        return TALUS_LAYOUT_GRID;
    const bool wide = sample->columns > TALUS_MOST_POINT_COLUMNS;
    const bool tall = sample->rows >= TALL * sample->columns;
    if (pairs[0].spread[0] == 0 || pairs[0].spread[1] == 0) /* as x and y, they cover no ground */
        return tall && !wide ? TALUS_LAYOUT_AUTO : TALUS_LAYOUT_GRID;
    if (wide)
        return layout_of_wide(sample, pairs, count);
    if (are_different_quantities(&pairs[1], tall) ||
        (count > 2 && are_different_quantities(&pairs[2], tall)))
        return TALUS_LAYOUT_POINTS;
    return !tall && are_all_close(pairs, count) ? TALUS_LAYOUT_GRID : TALUS_LAYOUT_AUTO;
}

bool talus_table_refuse_ambiguous(const talus_table_sample *sample, talus_error *error)
{
    return talus_fail(error, TALUS_ERROR_FORMAT,
                      "its %zu rows of %zu numbers could be points or a grid of heights; add "
                      "layout=points or layout=grid",
                      sample->rows, sample->columns);
}
