#pragma once

#include "gui/rk-main-window.h"

/* Gives the window its actions on jobs and sessions. */
void rk_job_actions_install (RkMainWindow *window);

/* Says when the job that was just queued will run, and asks for consent if that now matters. */
void rk_job_actions_tell_queued (RkMainWindow *window, const char *job_id);
/* The detailed name of the action that resumes @session. */
char *rk_job_actions_name_resume (const RkSession *session);
