"""CP-SAT on one thread: `cp_sat.py roster|jobshop|flexshop SECONDS < instance`.

Prints the best objective, "optimal" or "stopped", and the search's CPU seconds.
"""

import sys
import time
from collections.abc import Iterator
from itertools import pairwise

from ortools.sat.python import cp_model

SHIFTS = range(4)


def roster(model: cp_model.CpModel, numbers: Iterator[int]) -> None:
    """The model of benches/versus/search.rs, with a Boolean for each shift."""
    nurses, days = next(numbers), next(numbers)
    works = [
        [[model.new_bool_var("") for _ in SHIFTS] for _ in range(days)]
        for _ in range(nurses)
    ]
    for shift in SHIFTS[1:]:
        needed = next(numbers)
        for day in range(days):
            model.add(sum(nurse[day][shift] for nurse in works) == needed)
    for nurse in works:
        for today in nurse:
            model.add_exactly_one(today)
        model.add_linear_constraint(sum(today[0] for today in nurse), 4, 6)
        for day in range(days - 4):
            model.add_bool_or(today[0] for today in nurse[day : day + 5])
        for today, tomorrow in pairwise(nurse):
            for shift in SHIFTS[2:]:
                model.add_at_most_one([today[shift], *tomorrow[1:shift]])
    slots = (slot for nurse in works for today in nurse for slot in today)
    model.minimize(sum(next(numbers) * slot for slot in slots))


def jobshop(model: cp_model.CpModel, numbers: Iterator[int]) -> None:
    """An instance in OR-Library format, without its title."""
    job_count, machine_count = next(numbers), next(numbers)
    jobs = [
        [(next(numbers), next(numbers)) for _ in range(machine_count)]
        for _ in range(job_count)
    ]
    horizon = sum(length for job in jobs for _, length in job)
    makespan = model.new_int_var(0, horizon, "")
    machines: list[list[cp_model.IntervalVar]] = [[] for _ in range(machine_count)]
    for job in jobs:
        starts = [model.new_int_var(0, horizon, "") for _ in job]
        for (machine, length), (start, after) in zip(
            job, pairwise([*starts, makespan]), strict=True
        ):
            task = model.new_fixed_size_interval_var(start, length, "")
            machines[machine].append(task)
            model.add(start + length <= after)
    for tasks in machines:
        model.add_no_overlap(tasks)
    model.minimize(makespan)


def flexshop(model: cp_model.CpModel, numbers: Iterator[int]) -> None:
    """The model of problems/flexshop, on an .fjs file without its average."""
    job_count, machine_count = next(numbers), next(numbers)
    jobs = [
        [
            [(next(numbers), next(numbers)) for _ in range(next(numbers))]
            for _ in range(next(numbers))
        ]
        for _ in range(job_count)
    ]
    horizon = sum(min(length for _, length in step) for job in jobs for step in job)
    makespan = model.new_int_var(0, horizon, "")
    machines: list[list[cp_model.IntervalVar]] = [[] for _ in range(machine_count)]
    loads: list[list[cp_model.LinearExpr]] = [[] for _ in range(machine_count)]
    for job in jobs:
        starts = [model.new_int_var(0, horizon, "") for _ in job]
        for step, (start, after) in zip(
            job, pairwise([*starts, makespan]), strict=True
        ):
            lengths = cp_model.Domain.from_values([length for _, length in step])
            lasts = model.new_int_var_from_domain(lengths, "")
            chosen = [model.new_bool_var("") for _ in step]
            model.add_exactly_one(chosen)
            model.add(start + lasts <= after)
            for (machine, length), there in zip(step, chosen, strict=True):
                model.add(lasts == length).only_enforce_if(there)
                loads[machine - 1].append(length * there)
                machines[machine - 1].append(
                    model.new_optional_fixed_size_interval_var(start, length, there, "")
                )
    for tasks, load in zip(machines, loads, strict=True):
        model.add_no_overlap(tasks)
        model.add(sum(load) <= makespan)
    model.minimize(makespan)


def main() -> None:
    model, solver = cp_model.CpModel(), cp_model.CpSolver()
    state = {"roster": roster, "jobshop": jobshop, "flexshop": flexshop}[sys.argv[1]]
    state(model, map(int, sys.stdin.read().split()))
    solver.parameters.num_workers = 1
    solver.parameters.max_time_in_seconds = float(sys.argv[2])
    started = time.process_time()
    status = "optimal" if solver.solve(model) == cp_model.OPTIMAL else "stopped"
    print(round(solver.objective_value), status, time.process_time() - started)


if __name__ == "__main__":
    main()
