package dev.skiff.storage.catalog.hive;

import dev.skiff.storage.catalog.metastore.LockRequest;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.schema.TableName;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** An exclusive lock on a table, for which the metastore keeps a queue. Asking how it stands also keeps a request alive. */
final class HiveLock implements LockRequest {
    private static final int EXCLUSIVE = 3;
    private static final int TABLE_LEVEL = 2;
    private static final int ACQUIRED = 1;
    private static final int WAITING = 2;

    /** The field of a listed lock. */
    private static final int HOST = 11;

    /** A request whose answer was lost may yet be carried out within this time. */
    private static final Duration LONGEST_DELAY = Duration.ofMinutes(1);

    private final ThriftClient client;
    private final TableName name;
    /** Stands as the request's host, so that it can be found if its answer is lost. */
    private final String mark = "skiff-" + UUID.randomUUID();

    private @Nullable Instant sent;
    private @Nullable Long id;

    HiveLock(ThriftClient client, TableName name) {
        this.client = client;
        this.name = name;
    }

    @Override
    public boolean isGranted() {
        sent = Instant.now();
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
    public boolean withdraw() {
        if (id == null && sent != null) {
            id = client
                    .call(Call.SHOW_LOCKS, Struct.of(Struct.of(name.database(), name.table())))
                    .orElseThrow()
                    .struct(ThriftClient.RESULT)
                    .structs(1)
                    .stream()
                    .filter(lock -> lock.string(HOST).equals(mark))
                    .map(lock -> lock.number(1))
                    .findFirst()
                    .orElse(null);
        }
        if (id == null) {
            return sent == null || sent.plus(LONGEST_DELAY).isBefore(Instant.now());
        }
        client.call(Call.UNLOCK, Struct.of(Struct.of(id)));
        return true;
    }

    private Struct request() {
        return new Struct()
                .putStructs(1, List.of(Struct.of(EXCLUSIVE, TABLE_LEVEL, name.database(), name.table())))
                .put(3, client.user())
                .put(4, mark);
    }
}
