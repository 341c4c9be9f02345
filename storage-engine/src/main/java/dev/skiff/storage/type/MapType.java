package dev.skiff.storage.type;

/** Pairs of a key and a value. A schema may call its keys nullable, but Paimon's Parquet files cannot hold a NULL key. */
public record MapType(DataType key, boolean keyNullable, DataType value, boolean valueNullable) implements ListType {
    public MapType(DataType key, DataType value) {
        this(key, true, value, true);
    }

    @Override
    public TypeKind kind() {
        return TypeKind.MAP;
    }

    @Override
    public RowType entryType() {
        return RowType.of(new Field("key", key, keyNullable), new Field("value", value, valueNullable));
    }

    @Override
    public String toString() {
        return "MAP<" + Field.spell(key, keyNullable) + ", " + Field.spell(value, valueNullable) + ">";
    }
}
