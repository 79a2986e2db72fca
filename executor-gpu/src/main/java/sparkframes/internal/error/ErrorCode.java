package sparkframes.internal.error;

/** Why something failed. The names are stable: users match on them. */
public enum ErrorCode {
  INVALID_ARGUMENT,
  INVALID_SETTING,
  INVALID_FRAME,
  FILE_NOT_FOUND,
  UNREADABLE_FILE,
  NOT_A_VIDEO,
  CORRUPT_INPUT,
  UNSUPPORTED_FORMAT,
  LIMIT_EXCEEDED,
  MISMATCHED_VIDEOS,
  MODEL_NOT_FOUND,
  INVALID_MODEL,
  NO_GPU,
  OUT_OF_MEMORY,
  DEVICE_FAILURE,
  INTERNAL
}
