package amaze.index.hazard;

import amaze.index.Key;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * An index's hazards, and the reasons why it has no others.
 *
 * @param oversized the keys and included columns that can make an entry too large
 * @param constraints the names of the constraints and of the user's indexes that rule one out
 * @param spareBytes how much its largest entry may grow, where the size of its keys is the limit
 */
public record IndexSafety(
    List<Hazard> hazards,
    List<Key> oversized,
    Set<String> constraints,
    Optional<Long> spareBytes) {}
