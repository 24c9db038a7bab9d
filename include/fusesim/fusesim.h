/**
 * @file
 * All of libfusesim.
 */
#ifndef FUSESIM_FUSESIM_H
#define FUSESIM_FUSESIM_H

#include <fusesim/config.h>
#include <fusesim/core.h>
#include <fusesim/event.h>
#include <fusesim/guest.h>
#include <fusesim/marker.h>
#include <fusesim/profile.h>
#include <fusesim/region.h>
#include <fusesim/rules.h>
#include <fusesim/status.h>
#include <fusesim/trace.h>

#endif
