package amaze.lab.trap;

import amaze.drift.perturb.Constraint;

/** One bar of Figure 6: a generator against an advisor, under a constraint. */
record Cell(String advisor, Constraint constraint, Method method) {}
