package dev.skiff.sql.operator.aggregate;

import dev.skiff.sql.hash.ArraySizes;
import dev.skiff.sql.hash.RowHashes;
import dev.skiff.sql.operator.OutputColumns;
import dev.skiff.storage.type.BinaryType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BytesVector;
import dev.skiff.storage.vector.FlatVector;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * APPROX_COUNT_DISTINCT. A small group keeps its values' hashes and so counts exactly; a large one keeps a HyperLogLog
 * sketch, which is read with Ertl's estimator.
 */
final class DistinctEstimate implements Accumulator {
    private static final int INDEX_BITS = 12;
    private static final int REGISTERS = 1 << INDEX_BITS;

    /** Fewer than would fill a sketch's bytes, so that a state's length tells which of the two it is. */
    private static final int MAX_HASHES = REGISTERS / Long.BYTES - 1;

    /** For each group null, sorted hashes as a long[], or registers as a byte[]. */
    private Object[] sketches = {};

    private long sketchBytes;

    @Override
    public void grow(int groups) {
        if (groups > sketches.length) {
            sketches = Arrays.copyOf(sketches, ArraySizes.grown(sketches.length, groups));
        }
    }

    @Override
    public void add(int[] groups, Batch arguments) {
        long[] hashes = RowHashes.of(arguments);
        for (int row = 0; row < hashes.length; row++) {
            add(groups[row], hashes[row]);
        }
    }

    private void add(int group, long hash) {
        if (sketches[group] instanceof byte[] registers) {
            register(registers, hash);
            return;
        }
        long[] hashes = hashesOf(group);
        int place = -Arrays.binarySearch(hashes, hash) - 1;
        if (place >= 0 && hashes.length == MAX_HASHES) {
            register(registersOf(group), hash);
        } else if (place >= 0) {
            long[] more = Arrays.copyOf(hashes, hashes.length + 1);
            System.arraycopy(hashes, place, more, place + 1, hashes.length - place);
            more[place] = hash;
            sketches[group] = more;
            sketchBytes += Long.BYTES;
        }
    }

    private long[] hashesOf(int group) {
        return sketches[group] instanceof long[] hashes ? hashes : new long[0];
    }

    private byte[] registersOf(int group) {
        if (sketches[group] instanceof byte[] registers) {
            return registers;
        }
        byte[] registers = new byte[REGISTERS];
        long[] hashes = hashesOf(group);
        Arrays.stream(hashes).forEach(hash -> register(registers, hash));
        sketches[group] = registers;
        sketchBytes += REGISTERS - (long) Long.BYTES * hashes.length;
        return registers;
    }

    private static void register(byte[] registers, long hash) {
        int index = (int) (hash >>> (64 - INDEX_BITS));
        int rank = Long.numberOfLeadingZeros(hash << INDEX_BITS) + 1;
        registers[index] = (byte) Math.max(registers[index], rank);
    }

    @Override
    public Batch state(int from, int count) {
        BytesVector.Builder out = new BytesVector.Builder(BinaryType.BYTES, count);
        for (int group = from; group < from + count; group++) {
            if (sketches[group] instanceof byte[] registers) {
                out.append(registers);
            } else {
                ByteBuffer bytes = ByteBuffer.allocate(Long.BYTES * hashesOf(group).length);
                Arrays.stream(hashesOf(group)).forEach(bytes::putLong);
                out.append(bytes.array());
            }
        }
        return Batch.of(out.build());
    }

    @Override
    public void merge(int[] groups, Batch states) {
        BytesVector column = (BytesVector) states.column(0).flatten();
        for (int row = 0; row < column.size(); row++) {
            ByteBuffer bytes = ByteBuffer.wrap(column.data(), column.start(row), column.length(row));
            if (bytes.remaining() == REGISTERS) {
                byte[] registers = registersOf(groups[row]);
                for (int i = 0; i < REGISTERS; i++) {
                    registers[i] = (byte) Math.max(registers[i], bytes.get());
                }
            }
            while (bytes.hasRemaining()) {
                add(groups[row], bytes.getLong());
            }
        }
    }

    @Override
    public FlatVector result(int from, int count) {
        long[] estimates = new long[count];
        Arrays.setAll(
                estimates,
                i -> sketches[from + i] instanceof byte[] registers ? estimate(registers) : hashesOf(from + i).length);
        return OutputColumns.ofLongs(estimates);
    }

    private static long estimate(byte[] registers) {
        double sum = 0;
        int empty = 0;
        for (byte rank : registers) {
            sum += rank == 0 ? 0 : Math.scalb(1.0, -rank);
            empty += rank == 0 ? 1 : 0;
        }
        // What the empty registers would add if ranks could be negative: m * (x + x^2 + 2 x^4 + 4 x^8 + ...).
        double power = (double) empty / REGISTERS;
        sum += empty;
        for (double weight = REGISTERS; power > 1e-30; weight *= 2) {
            power *= power;
            sum += weight * power;
        }
        return Math.round(REGISTERS / (2 * Math.log(2)) * REGISTERS / sum);
    }

    @Override
    public long retainedBytes() {
        return 24L * sketches.length + sketchBytes;
    }
}
