#pragma once

#include <glib.h>

/* A lock on a file, which dies with the process that holds it. */
typedef struct RkLock RkLock;

typedef enum
{
  RK_LOCK_TRY, /* Fails at once, with no error set, if it is held. */
  RK_LOCK_WAIT,
  RK_LOCK_SHARED, /* Any number may hold it together. */
} RkLockMode;

RkLock *rk_lock_take (const char *path, RkLockMode mode, GError **error);
void rk_lock_release (RkLock *lock);
/* Does not take the lock, and so gets in nobody's way. */
gboolean rk_lock_is_held (const char *path);

#define RK_UNSEEN_HOLDER (-1)

/* For the lock of another program that holds a whole file, as Rust's File::lock does. Returns that
 * program's pid, 0 if the lock is free, or RK_UNSEEN_HOLDER. */
int rk_lock_find_holder (const char *path);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (RkLock, rk_lock_release)
