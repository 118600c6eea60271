package amaze.drift.perturb;

import java.util.List;

/**
 * A statement after drift.
 *
 * @param distance how many of its tokens were changed or put in
 */
public record Perturbed(String sql, int distance, List<Edit> edits) {}
