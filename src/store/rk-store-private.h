#pragma once

#include "store/rk-db.h"

struct RkStore
{
  RkDb *db;
  char *stamp;
  gboolean stamps_early;
};
