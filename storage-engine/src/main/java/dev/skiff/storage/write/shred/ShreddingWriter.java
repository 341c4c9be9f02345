package dev.skiff.storage.write.shred;

import dev.skiff.storage.format.DataFileWriter;
import dev.skiff.storage.format.slots.SlotLegend;
import dev.skiff.storage.schema.ShreddingOptions;
import dev.skiff.storage.task.MemoryPool;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.FlatSize;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.Vector;
import dev.skiff.storage.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Holds a file's first rows back, since they decide its columns, and then starts the file. */
final class ShreddingWriter implements DataFileWriter {
    private static final long MOST_SAMPLE_BYTES = 16 << 20;

    /** Every slot and every shredded field takes room in each row, so a batch grows when it is converted. */
    private static final int ROWS_AT_A_TIME = 1024;

    private final RowType columns;
    private final ShreddingOptions options;
    private final Function<RowType, DataFileWriter> start;
    private final MemoryPool.Reservation memory;
    private final List<Batch> sample = new ArrayList<>();
    private final Map<Integer, Integer> originalsOfCopies = new HashMap<>();
    private final List<StoredColumn> forms = new ArrayList<>();
    private long sampleRows;
    private long sampleBytes;
    private @Nullable DataFileWriter file;

    ShreddingWriter(
            RowType columns, ShreddingOptions options, Function<RowType, DataFileWriter> start, TaskContext context) {
        this.columns = columns;
        this.options = options;
        this.start = start;
        memory = context.memory().newReservation();
    }

    @Override
    public void write(Batch batch) {
        if (file != null) {
            convert(batch, file);
            return;
        }
        sample.add(batch);
        sampleRows += batch.size();
        sampleBytes += FlatSize.estimate(batch);
        if (sampleRows >= options.sampleRows() || sampleBytes >= MOST_SAMPLE_BYTES || !memory.tryResize(sampleBytes)) {
            started();
        }
    }

    @Override
    public void noteCopy(int copy, int original) {
        originalsOfCopies.put(copy, original);
    }

    @Override
    public long estimatedSize() {
        return file == null ? sampleBytes / 2 : file.estimatedSize();
    }

    @Override
    public long finish() {
        DataFileWriter started = started();
        Map<String, Map<String, String>> legends = new HashMap<>();
        for (int i = 0; i < forms.size(); i++) {
            if (forms.get(i) instanceof StoredColumn.Slotted map) {
                legends.put(columns.field(i).name(), map.slots().legend());
            }
        }
        if (!legends.isEmpty()) {
            started.setProperty(SlotLegend.PROPERTY, SlotLegend.encodeAll(storedColumns(), legends));
        }
        memory.close();
        return started.finish();
    }

    @Override
    public void close() {
        sample.clear();
        memory.close();
        if (file != null) {
            file.close();
        }
    }

    private DataFileWriter started() {
        DataFileWriter started = file;
        if (started == null) {
            ShreddingPlanner planner = new ShreddingPlanner(options);
            for (Field column : columns.fields()) {
                int position = forms.size();
                forms.add(planner.plan(column, () -> sampleOf(position)));
            }
            started = start.apply(storedColumns());
            file = started;
            originalsOfCopies.forEach(started::noteCopy);
            for (Batch batch : sample) {
                convert(batch, started);
            }
            sample.clear();
        }
        return started;
    }

    private FlatVector sampleOf(int column) {
        VectorBuilder values = VectorBuilder.of(columns.field(column).type(), 0);
        for (Batch batch : sample) {
            values.appendRange(batch.column(column), 0, Math.min(batch.size(), options.sampleRows() - values.size()));
        }
        return values.build();
    }

    private RowType storedColumns() {
        List<Field> stored = new ArrayList<>();
        forms.forEach(form -> stored.add(columns.field(stored.size()).withType(form.type())));
        return new RowType(stored);
    }

    private void convert(Batch batch, DataFileWriter target) {
        for (int from = 0; from < batch.size(); from += ROWS_AT_A_TIME) {
            Batch rows = batch.slice(from, Math.min(ROWS_AT_A_TIME, batch.size() - from));
            List<Vector> stored = new ArrayList<>();
            forms.forEach(form -> stored.add(form.convert(rows.column(stored.size()))));
            target.write(new Batch(stored, rows.size()));
        }
        memory.resize(forms.stream()
                .mapToLong(form ->
                        form instanceof StoredColumn.Slotted map ? map.slots().heapBytes() : 0)
                .sum());
    }
}
