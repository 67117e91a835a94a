/* What only reproducers need. Nothing links this file: it is here to be compiled and linted. */
#include "fuzz/helpers/standalone/devices.h"
#include "fuzz/helpers/standalone/memory.h"
#include "fuzz/helpers/standalone/symptoms.h"
