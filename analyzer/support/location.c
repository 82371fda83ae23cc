// Comparing source ranges.
#include "support/location.h"

#include <string.h>

static int compare_paths(const char *left, const char *right)
{
    return left == right ? 0 : strcmp(left ? left : "", right ? right : "");
}

int location_compare(Location left, Location right)
{
    int order = compare_paths(left.path, right.path);
    if (order)
        return order;
    if (left.line != right.line)
        return left.line < right.line ? -1 : 1;
    return (left.column > right.column) - (left.column < right.column);
}

bool location_same_line(Location left, Location right)
{
    return left.line == right.line && compare_paths(left.path, right.path) == 0;
}
