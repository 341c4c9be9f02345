package dev.skiff.tck.benchmark;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Runs the workloads that are named, with commas between them, or all. */
public final class Benchmark {
    /** Prints one line for each thing that it measures. */
    private interface Workload {
        void run() throws Exception;
    }

    private interface ShapedWorkload {
        void run(Orders shape) throws Exception;
    }

    private Benchmark() {}

    public static void main(String[] args) throws Exception {
        Map<String, Workload> workloads = new LinkedHashMap<>();
        workloads.put("scan", Reads::scan);
        workloads.put("merge", () -> Reads.merge(Orders.PLAIN));
        workloads.put("lookup", () -> Reads.lookup(Orders.PLAIN));
        workloads.put("hot-lookup", Reads::hotLookup);
        workloads.put("write", () -> Writes.bulk(Orders.PLAIN));
        workloads.put("merge-shapes", onOtherShapes(Reads::merge));
        workloads.put("lookup-shapes", onOtherShapes(Reads::lookup));
        workloads.put("write-shapes", onOtherShapes(Writes::bulk));
        workloads.put("commit", Writes::commits);
        workloads.put("commit-growth", CommitGrowth::measure);
        workloads.put("planning", Planning::measure);
        workloads.put("growth", Growth::measure);
        workloads.put("latency", Latency::measure);
        workloads.put("csv", () -> FileLoads.intoNewTable("csv"));
        workloads.put("json", () -> FileLoads.intoNewTable("json"));
        workloads.put("csv-by-key", FileLoads::byKey);
        workloads.put("cold", ColdStart::measure);
        workloads.put("first-run", FirstRun::measure);
        workloads.put("dashboard", Dashboard::measure);
        workloads.put("events", () -> WebLog.suite().besideDuckDb());
        workloads.put("tpcds", () -> TpcDsTables.suite().besideDuckDb());
        workloads.put("tpch", () -> Tpch.suite("tpch").besideDuckDb());
        workloads.put("tpch-flink", Tpch::besideFlink);
        workloads.put("memory", SmallHeap::measure);
        workloads.put("inner-loops", InnerLoops::measure);
        for (String name :
                args.length == 0 || args[0].equals("all") ? workloads.keySet() : List.of(args[0].split(","))) {
            if (!workloads.containsKey(name)) {
                throw new IllegalArgumentException(
                        "There is no workload " + name + "; there are " + workloads.keySet());
            }
            workloads.get(name).run();
        }
        // Paimon's thread pools would keep the JVM alive.
        System.exit(0);
    }

    private static Workload onOtherShapes(ShapedWorkload workload) {
        return () -> {
            for (Orders shape : Orders.otherShapes()) {
                workload.run(shape);
            }
        };
    }
}
