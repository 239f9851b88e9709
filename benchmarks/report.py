"""One line for each figure."""


def report(what, figure, target, met):
    print(f"{what:<36} {figure:<58} {target:<14} {'met' if met else 'MISSED'}", flush=True)
