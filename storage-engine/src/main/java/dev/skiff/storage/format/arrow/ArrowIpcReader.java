package dev.skiff.storage.format.arrow;

import dev.skiff.storage.codec.Zstandard;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.Vector;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.arrow.flatbuf.Buffer;
import org.apache.arrow.flatbuf.CompressionType;
import org.apache.arrow.flatbuf.DictionaryBatch;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorInputStream;
import org.jspecify.annotations.Nullable;

/** Reads either of Arrow's IPC forms, compressed or not, from start to end. The caller closes the input. */
public final class ArrowIpcReader implements BatchReader {
    private static final int MAX_HEADER_BYTES = 64 << 20;
    private static final long NOT_COMPRESSED = -1;

    private final InputStream in;
    private final String name;
    private final boolean isFile;
    private final List<Field> fields;
    private final RowType rowType;
    private final Map<Long, Field> dictionaryFields = new HashMap<>();
    private final Map<Long, FlatVector> dictionaries = new HashMap<>();
    private boolean ended;

    /** Reads the schema. The name is what messages call the input. */
    public ArrowIpcReader(InputStream input, String name) {
        this.name = name;
        in = new BufferedInputStream(input);
        try {
            in.mark(Long.BYTES);
            isFile = Arrays.equals(
                    Arrays.copyOf(readExactly(Long.BYTES).array(), ArrowIpcWriter.FILE_MAGIC.length),
                    ArrowIpcWriter.FILE_MAGIC);
            if (!isFile) {
                in.reset();
            }
            Message first = readHeader();
            ArrowDecoder.require(
                    first != null && first.headerType() == MessageHeader.Schema, "it does not begin with a schema");
            fields = MessageSerializer.deserializeSchema(first).getFields();
            rowType = ArrowTypes.fromArrow(fields);
            findDictionaries(fields);
        } catch (IOException | RuntimeException e) {
            throw failure(name, e);
        }
    }

    public RowType rowType() {
        return rowType;
    }

    @Override
    public @Nullable Batch next() {
        try {
            while (!ended) {
                Message message = readHeader();
                if (message == null) {
                    ended = true;
                } else if (message.headerType() == MessageHeader.DictionaryBatch) {
                    readDictionary((DictionaryBatch) message.header(new DictionaryBatch()), message.bodyLength());
                } else {
                    ArrowDecoder.require(
                            message.headerType() == MessageHeader.RecordBatch,
                            "it holds something other than record batches");
                    ArrowBuffers body = readBody((RecordBatch) message.header(new RecordBatch()), message.bodyLength());
                    if (body.rows() > 0) {
                        return new ArrowDecoder(body, this::dictionary).batch(fields, body.rows());
                    }
                }
            }
            return null;
        } catch (IOException | RuntimeException e) {
            throw failure(name, e);
        }
    }

    private void findDictionaries(List<Field> candidates) {
        for (Field field : candidates) {
            if (field.getDictionary() != null) {
                dictionaryFields.put(field.getDictionary().getId(), field);
            }
            findDictionaries(field.getChildren());
        }
    }

    private FlatVector dictionary(long id) {
        return Objects.requireNonNull(dictionaries.get(id), "a dictionary is missing");
    }

    private void readDictionary(DictionaryBatch header, long bodyLength) throws IOException {
        Field field = Objects.requireNonNull(dictionaryFields.get(header.id()), "a dictionary belongs to no column");
        FlatVector entries = new ArrowDecoder(readBody(header.data(), bodyLength), this::dictionary).values(field);
        dictionaries.put(
                header.id(),
                header.isDelta() ? Vector.concat(entries.type(), List.of(dictionary(header.id()), entries)) : entries);
    }

    /** Null at the end. A stream may simply stop there; a file always has an end mark, so one without is cut off. */
    private @Nullable Message readHeader() throws IOException {
        in.mark(1);
        if (in.read() < 0 && !isFile) {
            return null;
        }
        in.reset();
        ArrowDecoder.require(
                readExactly(Integer.BYTES).getInt() == MessageSerializer.IPC_CONTINUATION_TOKEN,
                "a message does not begin with Arrow's mark");
        int length = readExactly(Integer.BYTES).getInt();
        ArrowDecoder.require(length <= MAX_HEADER_BYTES, "a message's header is larger than 64 MB");
        return length == 0 ? null : Message.getRootAsMessage(readExactly(length));
    }

    private ArrowBuffers readBody(RecordBatch header, long bodyLength) throws IOException {
        ByteBuffer body = readExactly(Math.toIntExact(bodyLength));
        List<ByteBuffer> buffers = new ArrayList<>();
        for (int i = 0; i < header.buffersLength(); i++) {
            Buffer place = header.buffers(i);
            ByteBuffer stored = body.slice(Math.toIntExact(place.offset()), Math.toIntExact(place.length()))
                    .order(ByteOrder.LITTLE_ENDIAN);
            buffers.add(
                    header.compression() == null || !stored.hasRemaining()
                            ? stored
                            : decompress(stored, header.compression().codec()));
        }
        return new ArrowBuffers(
                Math.toIntExact(header.length()),
                IntStream.range(0, header.nodesLength())
                        .mapToObj(i -> new ArrowFieldNode(
                                header.nodes(i).length(), header.nodes(i).nullCount()))
                        .collect(Collectors.toList()),
                buffers,
                IntStream.range(0, header.variadicBufferCountsLength())
                        .mapToObj(header::variadicBufferCounts)
                        .collect(Collectors.toList()));
    }

    private static ByteBuffer decompress(ByteBuffer stored, byte codec) throws IOException {
        long length = stored.getLong();
        if (length == NOT_COMPRESSED) {
            return stored;
        }
        int start = stored.arrayOffset() + stored.position();
        if (codec == CompressionType.ZSTD) {
            return ByteBuffer.wrap(Zstandard.decompress(stored.array(), start, stored.remaining(), length));
        }
        InputStream packed = new ByteArrayInputStream(stored.array(), start, stored.remaining());
        try (InputStream plain = new FramedLZ4CompressorInputStream(packed)) {
            return ByteBuffer.wrap(plain.readNBytes(Math.toIntExact(length)));
        }
    }

    /** Memory is taken only as the bytes arrive, so a wrong length costs nothing. */
    private ByteBuffer readExactly(int length) throws IOException {
        byte[] bytes = in.readNBytes(length);
        if (bytes.length < length) {
            throw new EOFException("it is cut off");
        }
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    private static SkiffException failure(String name, Exception cause) {
        return cause instanceof SkiffException known
                ? known
                : new SkiffException(
                        ErrorCode.MALFORMED_INPUT,
                        "Cannot read " + name + " as Arrow IPC: "
                                + Objects.requireNonNullElse(cause.getMessage(), "a message is damaged"),
                        cause);
    }
}
