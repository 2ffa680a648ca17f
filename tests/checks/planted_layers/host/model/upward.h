#include "host/ground/ground.h"
