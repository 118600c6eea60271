package amaze.whatif.size;

import amaze.catalog.Bytes;

/**
 * What an index will take once it is built.
 *
 * @param atMost with room for the estimate's error: this is what must fit a budget
 */
public record IndexSize(Bytes expected, Bytes atMost) {}
