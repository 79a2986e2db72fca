package sparkframes.internal.jobs;

/**
 * One file or pair that a job takes whole or not at all.
 *
 * @param key the value of the job's key column in its rows
 * @param version changes when its rows must be made again
 * @param name what messages call it
 * @param isPresent whether its files could be found
 */
public record Input(String key, String version, String name, long sizeBytes, boolean isPresent) {}
