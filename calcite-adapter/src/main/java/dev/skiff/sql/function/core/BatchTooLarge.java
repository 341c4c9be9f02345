package dev.skiff.sql.function.core;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Layout;
import dev.skiff.storage.vector.FlatSize;
import dev.skiff.storage.vector.Vector;
import java.util.List;

/** Says that the values of an expression outgrow what a batch should hold. The evaluator then takes fewer rows at a time. */
public final class BatchTooLarge extends SkiffException {
    private static final long serialVersionUID = 1L;

    /** Each thread has a few such batches, and a builder that grows briefly needs three times what it holds. */
    private static final long MAX_BYTES =
            Math.min(32 << 20, Runtime.getRuntime().maxMemory() / 64);

    private BatchTooLarge() {
        super(ErrorCode.LIMIT_EXCEEDED, "The computed values of one batch of rows exceed " + MAX_BYTES + " bytes");
    }

    /** Constants and dictionaries count as if they were flat, which is what the next step may make them. */
    public static void check(List<? extends Vector> columns, int rows) {
        long bytes = 0;
        for (Vector column : columns) {
            bytes += varies(column.type()) ? FlatSize.of(column) : 0;
        }
        check(bytes, rows);
    }

    /** A single row is never too large. */
    public static void check(long bytes, int rows) {
        if (bytes > MAX_BYTES && rows > 1) {
            throw new BatchTooLarge();
        }
    }

    /** Whether the type's values differ in size. */
    static boolean varies(DataType type) {
        return type.layout() == Layout.BYTES || type.kind().isNested();
    }
}
