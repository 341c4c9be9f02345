package dev.skiff.storage.catalog.hive;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.thrift.TBaseHelper;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TField;
import org.apache.thrift.protocol.TList;
import org.apache.thrift.protocol.TMap;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.protocol.TProtocolException;
import org.apache.thrift.protocol.TStruct;
import org.apache.thrift.protocol.TType;
import org.jspecify.annotations.Nullable;

/**
 * A Thrift record, by its fields' numbers. It keeps the fields that Skiff does not know, since a metastore's records grow with
 * each release, and a change replaces the whole record.
 */
final class Struct {
    private static final int DEEPEST = 64;

    /** A value with its Thrift type. Text stays bytes, as some fields are binary. */
    private record Value(byte type, Object content) {}

    /** A list or a set; or a map, whose keys and values take turns. */
    private record Items(byte type, byte valueType, List<Value> values) {}

    private final Map<Short, Value> fields = new TreeMap<>();

    /** The arguments of a call, numbered from 1. */
    static Struct of(Object... values) {
        Struct struct = new Struct();
        for (int i = 0; i < values.length; i++) {
            struct.put(i + 1, values[i]);
        }
        return struct;
    }

    Struct copy() {
        Struct copy = new Struct();
        copy.fields.putAll(fields);
        return copy;
    }

    /** Sets a string, boolean, short, int, long, struct or map of strings or, given null, removes the field. */
    Struct put(int id, @Nullable Object content) {
        fields.compute((short) id, (number, old) -> content == null ? null : value(content));
        return this;
    }

    Struct putStrings(int id, List<String> strings) {
        return put(id, list(TType.STRING, strings));
    }

    Struct putStructs(int id, List<Struct> structs) {
        return put(id, list(TType.STRUCT, structs));
    }

    Set<Short> ids() {
        return fields.keySet();
    }

    /** Empty if it is absent. */
    String string(int id) {
        return find(id).map(Struct::text).orElse("");
    }

    long number(int id) {
        return find(id).map(value -> ((Number) value.content()).longValue()).orElse(0L);
    }

    /** A new one if it is absent. */
    Struct struct(int id) {
        return find(id).map(value -> (Struct) value.content()).orElseGet(Struct::new);
    }

    List<String> strings(int id) {
        return items(id).stream().map(Struct::text).toList();
    }

    List<Struct> structs(int id) {
        return items(id).stream().map(value -> (Struct) value.content()).toList();
    }

    /** A copy of a map of strings. */
    Map<String, String> map(int id) {
        Map<String, String> map = new LinkedHashMap<>();
        for (Iterator<String> texts = strings(id).iterator(); texts.hasNext(); ) {
            map.put(texts.next(), texts.next());
        }
        return map;
    }

    static Struct read(TProtocol in) throws TException {
        return (Struct) read(in, TType.STRUCT, 0).content();
    }

    void write(TProtocol out) throws TException {
        out.writeStructBegin(new TStruct());
        for (Map.Entry<Short, Value> field : fields.entrySet()) {
            out.writeFieldBegin(new TField("", field.getValue().type(), field.getKey()));
            write(out, field.getValue());
            out.writeFieldEnd();
        }
        out.writeFieldStop();
        out.writeStructEnd();
    }

    private Optional<Value> find(int id) {
        return Optional.ofNullable(fields.get((short) id));
    }

    private List<Value> items(int id) {
        return find(id).map(value -> ((Items) value.content()).values()).orElse(List.of());
    }

    private static String text(Value value) {
        return new String((byte[]) value.content(), StandardCharsets.UTF_8);
    }

    private static Value list(byte type, List<?> contents) {
        return new Value(
                TType.LIST,
                new Items(type, type, contents.stream().map(Struct::value).toList()));
    }

    private static Value value(Object content) {
        if (content instanceof String text) {
            return new Value(TType.STRING, text.getBytes(StandardCharsets.UTF_8));
        } else if (content instanceof Map<?, ?> map) {
            List<Value> pairs = map.entrySet().stream()
                    .flatMap(pair -> Stream.of(value(pair.getKey()), value(pair.getValue())))
                    .toList();
            return new Value(TType.MAP, new Items(TType.STRING, TType.STRING, pairs));
        } else if (content instanceof Number) {
            return new Value(
                    content instanceof Short ? TType.I16 : content instanceof Integer ? TType.I32 : TType.I64, content);
        }
        return content instanceof Value value
                ? value
                : new Value(content instanceof Boolean ? TType.BOOL : TType.STRUCT, content);
    }

    private static Value read(TProtocol in, byte type, int depth) throws TException {
        if (depth > DEEPEST) {
            throw new TProtocolException(TProtocolException.DEPTH_LIMIT, "The answer is nested too deeply");
        }
        Object content = switch (type) {
            case TType.BOOL -> in.readBool();
            case TType.BYTE -> in.readByte();
            case TType.I16 -> in.readI16();
            case TType.I32 -> in.readI32();
            case TType.I64 -> in.readI64();
            case TType.DOUBLE -> in.readDouble();
            case TType.STRING ->
                TBaseHelper.byteBufferToByteArray(in.readBinary()).clone();
            case TType.STRUCT -> readFields(in, depth);
            case TType.LIST, TType.SET -> {
                // The binary and compact protocols spell a set as a list, and mark the end of neither.
                TList list = in.readListBegin();
                yield readItems(in, list.elemType, list.elemType, list.size, depth);
            }
            case TType.MAP -> {
                TMap map = in.readMapBegin();
                yield readItems(in, map.keyType, map.valueType, 2L * map.size, depth);
            }
            default ->
                throw new TProtocolException(
                        TProtocolException.INVALID_DATA, "The answer has a value of no known type");
        };
        return new Value(type, content);
    }

    private static Struct readFields(TProtocol in, int depth) throws TException {
        Struct struct = new Struct();
        in.readStructBegin();
        for (TField field = in.readFieldBegin(); field.type != TType.STOP; field = in.readFieldBegin()) {
            struct.fields.put(field.id, read(in, field.type, depth + 1));
            in.readFieldEnd();
        }
        in.readStructEnd();
        return struct;
    }

    private static Items readItems(TProtocol in, byte type, byte valueType, long count, int depth) throws TException {
        List<Value> values = new ArrayList<>();
        while (values.size() < count) {
            values.add(read(in, values.size() % 2 == 0 ? type : valueType, depth + 1));
        }
        return new Items(type, valueType, values);
    }

    private static void write(TProtocol out, Value value) throws TException {
        Object content = value.content();
        switch (value.type()) {
            case TType.BOOL -> out.writeBool((Boolean) content);
            case TType.BYTE -> out.writeByte((Byte) content);
            case TType.I16 -> out.writeI16((Short) content);
            case TType.I32 -> out.writeI32((Integer) content);
            case TType.I64 -> out.writeI64((Long) content);
            case TType.DOUBLE -> out.writeDouble((Double) content);
            case TType.STRING -> out.writeBinary(ByteBuffer.wrap((byte[]) content));
            case TType.STRUCT -> ((Struct) content).write(out);
            default -> {
                Items items = (Items) content;
                if (value.type() == TType.MAP) {
                    out.writeMapBegin(new TMap(
                            items.type(), items.valueType(), items.values().size() / 2));
                } else {
                    out.writeListBegin(new TList(items.type(), items.values().size()));
                }
                for (Value item : items.values()) {
                    write(out, item);
                }
            }
        }
    }
}
