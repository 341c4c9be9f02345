package dev.skiff.storage.manifest;

import dev.skiff.storage.row.BinaryRow;
import dev.skiff.storage.type.Bytes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes a {@link DataFile} that differs from another in a few things. */
public final class DataFileBuilder {
    private final DataFile original;
    private String fileName;
    private @Nullable String externalPath;
    private BinaryRow minKey;
    private BinaryRow maxKey;
    private long minSequence;
    private long maxSequence;
    private long schemaId;
    private int level;
    private List<String> extraFiles;
    private @Nullable Bytes embeddedIndex;
    private @Nullable List<String> valueStatsColumns;
    private @Nullable Long firstRowId;
    private @Nullable List<String> writeColumns;

    DataFileBuilder(DataFile original) {
        this.original = original;
        fileName = original.fileName();
        externalPath = original.externalPath();
        minKey = original.minKey();
        maxKey = original.maxKey();
        minSequence = original.minSequenceNumber();
        maxSequence = original.maxSequenceNumber();
        schemaId = original.schemaId();
        level = original.level();
        extraFiles = original.extraFiles();
        embeddedIndex = original.embeddedIndex();
        valueStatsColumns = original.valueStatsColumns();
        firstRowId = original.firstRowId();
        writeColumns = original.writeColumns();
    }

    public DataFileBuilder place(String name, @Nullable String external) {
        fileName = name;
        externalPath = external;
        return this;
    }

    DataFileBuilder keys(BinaryRow min, BinaryRow max) {
        minKey = min;
        maxKey = max;
        return this;
    }

    public DataFileBuilder sequences(long min, long max) {
        minSequence = min;
        maxSequence = max;
        return this;
    }

    public DataFileBuilder schemaId(long id) {
        schemaId = id;
        return this;
    }

    public DataFileBuilder level(int newLevel) {
        level = newLevel;
        return this;
    }

    public DataFileBuilder extraFiles(List<String> names) {
        extraFiles = names;
        return this;
    }

    public DataFileBuilder embeddedIndex(@Nullable Bytes index) {
        embeddedIndex = index;
        return this;
    }

    public DataFileBuilder firstRowId(@Nullable Long id) {
        firstRowId = id;
        return this;
    }

    /** The file's columns, where they are not those of its schema. Statistics that were for all of them say so by name. */
    public DataFileBuilder writeColumns(List<String> names) {
        writeColumns = names;
        valueStatsColumns = valueStatsColumns == null ? names : valueStatsColumns;
        return this;
    }

    public DataFile build() {
        return new DataFile(
                fileName,
                original.fileSize(),
                original.rowCount(),
                minKey,
                maxKey,
                original.keyStats(),
                original.valueStats(),
                minSequence,
                maxSequence,
                schemaId,
                level,
                extraFiles,
                original.creationTime(),
                original.deleteRowCount(),
                embeddedIndex,
                original.source(),
                valueStatsColumns,
                externalPath,
                firstRowId,
                writeColumns);
    }
}
