package amaze.cost;

/**
 * A rule without which the cost model still answers. "make prices" switches each off in turn, and
 * reports what it contributes.
 */
public interface Correction {}
