#pragma once

#include "platform/rk-scheduler.h"

extern const RkScheduler rk_systemd_scheduler;
extern const RkScheduler rk_cron_scheduler;
