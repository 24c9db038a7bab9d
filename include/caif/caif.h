/**
 * @file
 * All of libcaif. Start with optimizer.h; status.h has the rules that every handle follows.
 */
#ifndef CAIF_CAIF_H
#define CAIF_CAIF_H

#include <caif/alias.h>
#include <caif/assembly.h>
#include <caif/block.h>
#include <caif/exact.h>
#include <caif/facts.h>
#include <caif/hints.h>
#include <caif/hoist.h>
#include <caif/ise.h>
#include <caif/names.h>
#include <caif/optimizer.h>
#include <caif/options.h>
#include <caif/oracle.h>
#include <caif/pairs.h>
#include <caif/plan.h>
#include <caif/probability.h>
#include <caif/profile.h>
#include <caif/reason.h>
#include <caif/rules.h>
#include <caif/status.h>
#include <caif/suggest.h>

#endif
