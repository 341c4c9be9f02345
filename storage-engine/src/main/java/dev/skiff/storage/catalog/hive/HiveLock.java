package dev.skiff.storage.catalog.hive;

import dev.skiff.storage.catalog.metastore.LockRequest;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.schema.TableName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An exclusive lock on a table, for which the metastore keeps a queue. Asking how it stands also keeps a request alive. */
final class HiveLock implements LockRequest {
    private static final int EXCLUSIVE = 3;
    private static final int TABLE_LEVEL = 2;
    private static final int ACQUIRED = 1;
    private static final int WAITING = 2;

    private final ThriftClient client;
    private final TableName name;
    private @Nullable Long id;

    HiveLock(ThriftClient client, TableName name) {
        this.client = client;
        this.name = name;
    }

    @Override
    public boolean isGranted() {
        Struct answer = (id == null
                        ? client.call(Call.LOCK, Struct.of(request()))
                        : client.call(Call.CHECK_LOCK, Struct.of(Struct.of(id))))
                .orElseThrow()
                .struct(ThriftClient.RESULT);
        id = answer.number(1);
        long state = answer.number(2);
        if (state != ACQUIRED && state != WAITING) {
            throw new SkiffException(ErrorCode.IO_ERROR, client.address() + " has turned the request down");
        }
        return state == ACQUIRED;
    }

    @Override
    public void withdraw() {
        if (id != null) {
            client.call(Call.UNLOCK, Struct.of(Struct.of(id)));
            id = null;
        }
    }

    private Struct request() {
        return new Struct()
                .putStructs(1, List.of(Struct.of(EXCLUSIVE, TABLE_LEVEL, name.database(), name.table())))
                .put(3, client.user())
                .put(4, "skiff");
    }
}
