#pragma once

#include "agents/rk-program.h"
#include "agents/rk-setup.h"
#include "engine/rk-engine.h"

/* One account's hooks file, open for a look or a change. */
typedef struct
{
  RkEngine *engine; /* NULL if the store is damaged */
  const char *home;
  const RkAccount *account;
  const RkAgent *agent;
  char *path;
  char *owner;        /* the account that its hooks name: the first of those that share the file */
  char *distribution; /* of WSL, or NULL */
  char *program;      /* ours, as the agent reaches it */
  RkJsonFile *file;
  JsonObject *blanks;
} RkSite;

/* @site must be cleared even if this fails, and then lacks only its file. */
gboolean rk_site_open (RkSite *site, RkEngine *engine, const char *home, const RkAccount *account,
                       GError **error);
void rk_site_clear (RkSite *site);

/* What our hooks there are to run. Its texts are borrowed. */
RkTarget rk_site_get_target (const RkSite *site);
RkProgram *rk_site_find_program (const RkSite *site);
/* May ask the agent. */
gboolean rk_site_is_trusted (const RkSite *site);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (RkSite, rk_site_clear)
