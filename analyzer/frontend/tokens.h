// The lexer has moved; this goes once nothing includes it.
#include "support/tokens.h"
