#pragma once

#include "core/rk-state.h"

/* Prints the first @limit sessions. With @is_numbered, each has its number for a picker. */
void rk_session_table_print (const RkState *state, GPtrArray *sessions, guint limit,
                             gboolean is_numbered);
