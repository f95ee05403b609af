#pragma once

#include "gui/rk-model.h"
#include "gui/rk-strip.h"

/* Has @strip show the gravest lasting problem with its cure, or hides it. */
void rk_trouble_show (RkStrip *strip, RkModel *model);
