#pragma once

#include "gui/rk-dialog.h"

/* Where a message or a resume is written, or edited. */
#define RK_TYPE_COMPOSER (rk_composer_get_type ())
G_DECLARE_FINAL_TYPE (RkComposer, rk_composer, RK, COMPOSER, RkDialog)

/* With no @job, for a new one. */
void rk_composer_present (RkMainWindow *window, const RkJob *job);
