#pragma once

#include <glib.h>

/* Keeps the machine awake for as long as it exists. */
typedef struct RkAwake RkAwake;

/* Returns NULL if the system refuses, which must not stop any work. */
RkAwake *rk_awake_new (void);
void rk_awake_free (RkAwake *awake);

gboolean rk_power_is_on_battery (void);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (RkAwake, rk_awake_free)
