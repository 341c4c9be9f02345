package dev.skiff.sql.transfer.load;

import dev.skiff.sql.transfer.UserFile;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.table.load.LoadedFile;
import org.jspecify.annotations.Nullable;

/** What a load is to do about one file. */
public sealed interface Offer {
    UserFile file();

    /**
     * Nothing, since the table has its rows.
     *
     * @param seenAgain what to remember so that a file with a new time need not be compared again, if it has one
     */
    record Known(UserFile file, @Nullable LoadedFile seenAgain) implements Offer {}

    /**
     * Read it, but for the lines at its start that an earlier load has read.
     *
     * @param recordsDone the records in those lines, sound or not
     * @param hasFailed whether the table remembers that the file failed, as it is now
     * @param obstacle why it fails whatever it holds
     */
    record Fresh(
            UserFile file,
            long modifiedMillis,
            long checksum,
            long linesDone,
            long recordsDone,
            boolean hasFailed,
            @Nullable SkiffException obstacle)
            implements Offer {
        /** With this obstacle, unless it has one. */
        public Fresh obstructedBy(@Nullable SkiffException fault) {
            return obstacle != null
                    ? this
                    : new Fresh(file, modifiedMillis, checksum, linesDone, recordsDone, hasFailed, fault);
        }
    }
}
