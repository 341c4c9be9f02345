package dev.skiff.storage.catalog.hive;

import java.util.Locale;

/** The metastore's calls that Skiff makes, as {@code hive_metastore.thrift} declares them. */
enum Call {
    SET_UGI(true, 0),
    GET_ALL_DATABASES(true, 0),
    GET_DATABASE(true, 1),
    CREATE_DATABASE(false, 1),
    DROP_DATABASE(false, 1),
    GET_ALL_TABLES(true, 0),
    GET_TABLE_REQ(true, 2),
    GET_TABLE_OBJECTS_BY_NAME_REQ(true, 3),
    /** Before Hive 2.3 these two stand for the two above, and since 4.0.1 they are gone. */
    GET_TABLE(true, 2),
    GET_TABLE_OBJECTS_BY_NAME(true, 3),
    CREATE_TABLE(false, 1),
    ALTER_TABLE_WITH_ENVIRONMENT_CONTEXT(false, 0),
    DROP_TABLE(false, 1),
    GET_PARTITION_NAMES(true, 0),
    ADD_PARTITIONS_REQ(true, 0),
    DROP_PARTITION(true, 1),
    LOCK(false, 0),
    CHECK_LOCK(true, 0),
    SHOW_LOCKS(true, 0),
    UNLOCK(true, 1);

    /** Whether it may be sent again when its answer is lost. */
    final boolean isRepeatable;

    /** The number of its exception which only says that a thing does not exist, or already does; 0 if it has none. */
    final int plainNo;

    Call(boolean isRepeatable, int plainNo) {
        this.isRepeatable = isRepeatable;
        this.plainNo = plainNo;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
