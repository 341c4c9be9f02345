package dev.skiff.storage.catalog.hive;

import dev.skiff.storage.catalog.metastore.PartitionList;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.fs.Storage;
import dev.skiff.storage.row.BinaryRow;
import dev.skiff.storage.schema.DataPaths;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.collections4.ListUtils;

/** The metastore's partitions of one table. It names them as Paimon names their folders, but with the columns in lower case. */
final class HivePartitions implements PartitionList {
    private static final int PER_REQUEST = 300;

    private final ThriftClient client;
    private final HiveTable table;
    private final DataPaths paths;

    HivePartitions(ThriftClient client, HiveTable table, DataPaths paths) {
        this.client = client;
        this.table = table;
        this.paths = paths;
    }

    @Override
    public void add(Collection<BinaryRow> partitions) {
        for (List<BinaryRow> some : ListUtils.partition(List.copyOf(partitions), PER_REQUEST)) {
            List<Struct> records = some.stream()
                    .map(paths::partitionName)
                    .map(name -> table.partition(values(name), new Location(paths.dataRoot() + "/" + name)))
                    .toList();
            Struct ifNotExists = Struct.of(table.name().database(), table.name().table())
                    .putStructs(3, records)
                    .put(4, true)
                    .put(5, false);
            try {
                client.call(Call.ADD_PARTITIONS_REQ, Struct.of(ifNotExists));
            } catch (SkiffException e) {
                // If a rival has added one of them at the same moment, none was added.
                client.call(Call.ADD_PARTITIONS_REQ, Struct.of(ifNotExists));
            }
        }
    }

    @Override
    public void remove(Collection<BinaryRow> partitions) {
        partitions.forEach(partition -> drop(values(paths.partitionName(partition))));
    }

    @Override
    public void keepOnly(Collection<BinaryRow> partitions) {
        Set<List<String>> kept = partitions.stream()
                .map(paths::partitionName)
                .map(HivePartitions::values)
                .collect(Collectors.toSet());
        client
                .call(
                        Call.GET_PARTITION_NAMES,
                        Struct.of(table.name().database(), table.name().table(), (short) -1))
                .orElseThrow()
                .strings(ThriftClient.RESULT)
                .stream()
                .map(HivePartitions::values)
                .filter(values -> !kept.contains(values))
                .forEach(this::drop);
    }

    /** Its files stay, since older snapshots name them. */
    private void drop(List<String> values) {
        client.call(
                Call.DROP_PARTITION,
                Struct.of(table.name().database(), table.name().table())
                        .putStrings(3, values)
                        .put(4, false));
    }

    private static List<String> values(String name) {
        return Stream.of(name.split("/"))
                .map(part -> Storage.percentDecode(part.substring(part.indexOf('=') + 1)))
                .toList();
    }
}
