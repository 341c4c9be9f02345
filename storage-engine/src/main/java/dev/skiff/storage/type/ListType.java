package dev.skiff.storage.type;

/** A type whose value is a sequence of entries. Maps and multisets are sequences of two-field rows. */
public sealed interface ListType extends DataType permits ArrayType, MapType, MultisetType {
    DataType entryType();

    @Override
    default Layout layout() {
        return Layout.LIST;
    }
}
