#pragma once

#include "core/rk-gear.h"

/* The record of hook calls and relays: a file of JSON lines for each agent, apart from the store so
 * that a hook waits for no lock and no disk, and can still say that the store is damaged. */

#define RK_AUDIT_RELAYED "relayed"
#define RK_AUDIT_FAILED "failed"

typedef struct
{
  const char *agent;
  const char *hook; /* the event, or NULL if no hook was called */
  const char *session;
  const RkGear *gear;
  const char *outcome;
  const char *text; /* a relay's task, or what failed */
} RkAuditEntry;

typedef struct
{
  int calls;
  int relays;
  int failures;
} RkAuditCounts;

void rk_audit_add (const char *home, const RkAuditEntry *entry);
/* The lines, oldest first. With no @agent, those of all. */
GPtrArray *rk_audit_load (const char *home, const char *agent);
RkAuditCounts rk_audit_count (const char *home, const char *agent);
/* A line for people, or NULL for one that tells of a call which changed nothing. */
char *rk_audit_describe (const char *line, RkTime now, GTimeZone *zone);
void rk_audit_erase (const char *home, const char *agent);
