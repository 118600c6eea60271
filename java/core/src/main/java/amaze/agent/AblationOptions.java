package amaze.agent;

/**
 * How a model works in a run. All but the defaults are for experiments.
 *
 * @param rawWorkload it reads the statements, and no statistics or predictions: Table 6 of the
 *     paper
 * @param oneCall one question takes the place of the loop
 * @param indicator revision is told what speaks against each index
 * @param fill the built-in policy fills what the model leaves of the budget
 * @param safetyNet a set that predicts too little gives way to the built-in policy's
 */
public record AblationOptions(
    boolean rawWorkload, boolean oneCall, boolean indicator, boolean fill, boolean safetyNet) {
  public static final AblationOptions USUAL = new AblationOptions(false, false, true, true, true);

  /** Whether it asks for what only a model can do. */
  public boolean isExperiment() {
    return rawWorkload || oneCall || !fill || !safetyNet;
  }
}
