// One entry for each file in suites/, which defines test_NAME.
#ifndef PHALANX_SUITES_H
#define PHALANX_SUITES_H

#define SUITES(each) \
    each(agents)     \
    each(arguments)  \
    each(attitudes)  \
    each(chase)      \
    each(combat)     \
    each(debug)      \
    each(events)     \
    each(executor)   \
    each(fields)     \
    each(float_mode) \
    each(fog)        \
    each(formations) \
    each(ground)     \
    each(growth)     \
    each(orders)     \
    each(packets)    \
    each(personal)   \
    each(queries)    \
    each(random)     \
    each(returning)  \
    each(senses)     \
    each(sessions)   \
    each(shapes)     \
    each(shorter)    \
    each(snapshots)  \
    each(squads)     \
    each(terrain)    \
    each(trace)      \
    each(world)

#define DECLARE_SUITE(name) void test_##name(void);
SUITES(DECLARE_SUITE)

#endif
