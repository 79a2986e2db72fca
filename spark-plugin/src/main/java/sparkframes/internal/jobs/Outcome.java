package sparkframes.internal.jobs;

import java.util.List;

/**
 * What a run did.
 *
 * @param changed of the inputs taken, how many had been taken before
 * @param errors of all current inputs, also from earlier runs
 */
public record Outcome(int inputs, int taken, int changed, long rowsWritten, List<String> errors) {}
