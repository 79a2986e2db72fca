package sparkframes.internal.decode;

/** What a reader gives next: a frame, or word of frames that are lost. */
public sealed interface ReadEvent permits DecodedFrame, Damage {}
