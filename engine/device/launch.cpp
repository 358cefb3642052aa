#include "device/launch.h"

#include "device/batches.h"
#include "device/checks/checks.h"
#include "device/taint.h"

namespace structlab::device {
namespace {

Report run_in_order(Machine& machine, const Program& program, const Launch& launch, std::span<Observer* const> others) {
    Grid grid(machine, program, launch);
    const std::vector<std::unique_ptr<Check>> checks = make_checks(grid);
    for (const std::unique_ptr<Check>& check : checks) grid.observers.add(*check);
    for (Observer* other : others) grid.observers.add(*other);
    machine.progress->blocks_done = 0;
    run_blocks(grid, 0, launch.blocks());
    grid.observers.tell(&Observer::finish);
    finish_unwritten(grid);
    return std::move(grid.report);
}

}  // namespace

Grid::Grid(Machine& on, const Program& of, const Launch& running)
    : machine(on), program(of), launch(running), latest_sites(of.access_count()) {
    report.first_use = machine.unwritten_uses.count();
}

bool Grid::needs_order() const {
    return batch != nullptr && (batch->is_abandoned || report.has_trouble() || report.has_unchecked_races ||
                                report.printed.size() >= machine.printf_capacity);
}

Report run(Machine& machine, const Program& program, const Launch& launch, std::span<Observer* const> others,
           const std::function<void()>& before_order) {
    std::optional<Report> report = others.empty() ? run_in_batches(machine, program, launch) : std::nullopt;
    if (!report && before_order) before_order();
    if (!report) report = run_in_order(machine, program, launch, others);
    machine.clock += report->work;
    machine.experience[launch.kernel].work_of_a_warp = report->work / launch.warps();
    return std::move(*report);
}

}  // namespace structlab::device
