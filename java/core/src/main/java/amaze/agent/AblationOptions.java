package amaze.agent;

/**
 * How a model works in a run. All but the defaults are for experiments.
 *
 * @param paper the paper's method: it starts with no index, reads a summary by column, and chooses
 *     among offers
 * @param rawWorkload under that method, it reads the statements instead: Table 6 of the paper
 * @param oneCall one question takes the place of the loop
 * @param indicator revision is told what speaks against each index
 * @param fill the search fills what the model leaves of the budget
 * @param safetyNet the model's set must beat the search's
 */
public record AblationOptions(
    boolean paper,
    boolean rawWorkload,
    boolean oneCall,
    boolean indicator,
    boolean fill,
    boolean safetyNet) {
  /** Whether it asks for what only a model can do. */
  public boolean isExperiment() {
    return paper || oneCall || !fill || !safetyNet;
  }
}
