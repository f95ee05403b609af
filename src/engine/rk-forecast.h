#pragma once

#include "engine/rk-engine.h"

/* The answer to "will it run?", in whole sentences. */
typedef struct
{
  gboolean will_run;
  GStrv lines; /* the verdict first */
} RkForecast;

/* For a step of @view's plan. */
RkForecast *rk_forecast_new (RkEngine *engine, const RkView *view, const RkStep *step);
void rk_forecast_free (RkForecast *forecast);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (RkForecast, rk_forecast_free)
