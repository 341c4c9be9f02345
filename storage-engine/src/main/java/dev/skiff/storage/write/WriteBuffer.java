package dev.skiff.storage.write;

import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.task.MemoryPool;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Rows that wait to be written, in the order of their arrival. They are routed only when they are flushed, so the
 * memory that they take does not depend on the number of partitions and buckets.
 */
public final class WriteBuffer implements AutoCloseable {
    /** A flush needs this much for each row to route and sort it. */
    private static final int WORKING_BYTES_PER_ROW = 40;

    /** This many small batches in a row are joined, since each may hold arrays far larger than its rows. */
    private static final int SMALL_BATCHES = 64;

    private static final int SMALL_BATCH_ROWS = 64;

    /** A buffer this small is kept even when others hold the whole budget; otherwise each batch would be a file. */
    private static final long LEAST_BYTES = 1 << 20;

    /** No column may come near the 2 GB that a vector can hold. */
    private static final long MOST_BYTES = 1 << 30;

    private final MemoryPool.Reservation reservation;
    private final long fairShare;
    private final long limit;
    private final List<Batch> batches = new ArrayList<>();
    private int smallBatches;
    private long bytes;
    private long rows;

    /** The limit is on the bytes of the rows. */
    public WriteBuffer(MemoryPool budget, long limit) {
        this.limit = Math.min(limit, MOST_BYTES);
        this.reservation = budget.newReservation();
        this.fairShare = budget.limit() / 3 * 2;
    }

    public static long limitOf(TableSchema schema) {
        return schema.options().bytes("write-buffer-size", 256 << 20);
    }

    public void add(Batch batch) {
        if (batch.size() == 0) {
            return;
        }
        keep(batch.flatten());
        smallBatches = batch.size() < SMALL_BATCH_ROWS ? smallBatches + 1 : 0;
        if (smallBatches == SMALL_BATCHES) {
            joinLast(SMALL_BATCHES, WriteBuffer::concat);
        }
    }

    /** Moves the other buffer's rows to the end of this one. */
    public void takeFrom(WriteBuffer other) {
        other.batches.forEach(this::add);
        other.close();
        reservation.resize(need());
    }

    public long bytes() {
        return bytes;
    }

    public long rowCount() {
        return rows;
    }

    /** The rows as they are now, for {@link #restore}. */
    public List<Batch> content() {
        return List.copyOf(batches);
    }

    public void restore(List<Batch> content) {
        close();
        content.forEach(this::keep);
        reservation.resize(need());
    }

    public boolean isEmpty() {
        return batches.isEmpty();
    }

    /** Whether it is time to flush. If not, it has reserved what the rows take, with room to flush them. */
    public boolean isFull() {
        return bytes >= limit || (!(need() <= fairShare && reservation.tryResize(need())) && need() >= LEAST_BYTES);
    }

    /** All the rows, which must be at least one, in flat vectors. They stay here, in case they cannot be written. */
    public Batch rows(TaskContext context) {
        joinLast(batches.size(), tail -> bytes < LEAST_BYTES ? concat(tail) : concatInParallel(tail, context));
        return batches.get(0);
    }

    /** Drops the rows. The buffer may be used again. */
    @Override
    public void close() {
        batches.clear();
        smallBatches = 0;
        bytes = 0;
        rows = 0;
        reservation.close();
    }

    /** Joining the batches holds the rows twice for a moment. */
    private long need() {
        return 2 * bytes + WORKING_BYTES_PER_ROW * rows;
    }

    private static Batch concat(List<Batch> parts) {
        return Batch.concat(parts.get(0).types(), parts);
    }

    private static Batch concatInParallel(List<Batch> parts, TaskContext context) {
        List<DataType> types = parts.get(0).types();
        List<Vector> columns = context.map(
                IntStream.range(0, types.size()).boxed().toList(),
                column -> Vector.concat(
                        types.get(column),
                        parts.stream().map(part -> part.column(column)).toList()));
        return new Batch(columns, parts.stream().mapToInt(Batch::size).sum());
    }

    private void joinLast(int count, Function<List<Batch>, Batch> joining) {
        List<Batch> tail = batches.subList(batches.size() - count, batches.size());
        Batch joined = joining.apply(tail);
        bytes -= tail.stream().mapToLong(Batch::retainedBytes).sum();
        rows -= joined.size();
        tail.clear();
        smallBatches = 0;
        keep(joined);
    }

    private void keep(Batch batch) {
        batches.add(batch);
        bytes += batch.retainedBytes();
        rows += batch.size();
    }
}
