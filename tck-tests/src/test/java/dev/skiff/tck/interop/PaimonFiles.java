package dev.skiff.tck.interop;

import dev.skiff.storage.schema.Json;
import dev.skiff.storage.schema.TypeJson;
import dev.skiff.storage.type.RowType;
import dev.skiff.tck.Paimon;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.format.FileFormat;
import org.apache.paimon.format.FormatReaderContext;
import org.apache.paimon.format.FormatWriter;
import org.apache.paimon.fs.Path;
import org.apache.paimon.fs.PositionOutputStream;
import org.apache.paimon.fs.local.LocalFileIO;
import org.apache.paimon.options.Options;
import org.apache.paimon.predicate.Predicate;
import org.apache.paimon.predicate.PredicateBuilder;
import org.apache.paimon.reader.RecordReader;
import org.apache.paimon.reader.RecordReaderIterator;
import org.apache.paimon.types.DataField;
import org.apache.paimon.types.DataTypes;
import org.apache.paimon.utils.JsonSerdeUtil;

/** Paimon's reader and writer of single data files. */
record PaimonFiles(FileFormat format, DataField[] fields) {
    PaimonFiles(String format, Map<String, String> options, RowType type) {
        this(
                FileFormat.fromIdentifier(format, new Options(options)),
                TypeJson.encodeFields(type).stream()
                        .map(field -> JsonSerdeUtil.fromJson(Json.compact(field), DataField.class))
                        .toArray(DataField[]::new));
    }

    List<String> text(File file) throws IOException {
        return text(file, List.of());
    }

    /** The rows that are left when statistics are searched for a value of the first column. */
    List<String> textOfPagesWith(File file, Object key) throws IOException {
        return text(file, List.of(new PredicateBuilder(DataTypes.ROW(fields)).equal(0, key)));
    }

    void rewrite(File source, File target, String codec) throws IOException {
        try (PositionOutputStream out = LocalFileIO.create().newOutputStream(new Path(target.toURI()), false);
                FormatWriter writer =
                        format.createWriterFactory(DataTypes.ROW(fields)).create(out, codec);
                RecordReader<InternalRow> reader = open(source, List.of())) {
            for (var rows = new RecordReaderIterator<>(reader); rows.hasNext(); ) {
                writer.addElement(rows.next());
            }
        }
    }

    private List<String> text(File file, List<Predicate> filters) throws IOException {
        List<String> rows = new ArrayList<>();
        open(file, filters).forEachRemaining(row -> rows.add(Paimon.text(row, DataTypes.ROW(fields))));
        return rows;
    }

    private RecordReader<InternalRow> open(File file, List<Predicate> filters) throws IOException {
        return format.createReaderFactory(DataTypes.ROW(fields), DataTypes.ROW(fields), filters)
                .createReader(new FormatReaderContext(LocalFileIO.create(), new Path(file.toURI()), file.length()));
    }
}
