package sparkframes.internal.paired;

import java.io.Serializable;
import sparkframes.internal.conf.FramesConf;
import sparkframes.internal.scan.files.HadoopConf;

/** What all parts of one paired scan have in common. */
record Pairing(
    PairingOptions options,
    FormatCheck check,
    Neighbours neighbours,
    HadoopConf hadoop,
    FramesConf conf)
    implements Serializable {}
