-- name: q01
SELECT p.barcode, p.promised_on,
  (SELECT s.event FROM scans s WHERE s.shipper_id = p.shipper_id AND s.parcel_no = p.parcel_no
   ORDER BY s.scanned_at DESC LIMIT 1) AS last_event
FROM parcels p
WHERE p.delivered_on IS NULL AND p.destination_id = 61
ORDER BY p.promised_on, p.barcode LIMIT 8;

-- name: q02
SELECT s.depot_id, s.event, count(*) AS scans, count(DISTINCT s.device_id) AS devices
FROM shippers h
JOIN parcels p ON p.shipper_id = h.id
JOIN scans s ON s.shipper_id = p.shipper_id AND s.parcel_no = p.parcel_no
WHERE h.tier = 'strategic' AND h.discount >= 30 AND p.service = 'economy' AND p.zone = 'country'
  AND p.booked_on >= '2024-01-01'
GROUP BY 1, 2 ORDER BY scans DESC, 1, 2 LIMIT 30;

-- name: q03
SELECT e.name, k.quarter, c.kind, sum(c.amount) AS revenue, count(DISTINCT c.invoice_no) AS invoices
FROM charges c
JOIN shippers h ON h.id = c.shipper_id
JOIN sectors e ON e.id = h.sector_id
JOIN calendar k ON k.day = c.billed_on
WHERE k.year = 2023
GROUP BY ROLLUP (e.name, k.quarter, c.kind) ORDER BY 1, 2, 3;

-- name: q04
SELECT other.shipper_id, count(*) AS shared_trips
FROM claims c
JOIN loads mine USING (shipper_id, parcel_no)
JOIN loads other ON other.depot_id = mine.depot_id AND other.day = mine.day AND other.trip_no = mine.trip_no
WHERE c.cause = 'lost' AND c.state = 'paid' AND c.payout > 100 AND other.shipper_id <> c.shipper_id
GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 20;

-- name: q05
SELECT p.barcode, s.scanned_at, s.event, d.code, s.note
FROM parcels p
JOIN scans s USING (shipper_id, parcel_no)
JOIN depots d ON d.id = s.depot_id
WHERE p.barcode LIKE 'PXC04%' ORDER BY p.barcode, s.scanned_at;

-- name: q06
SELECT r.name, count(*) AS parcels, avg(p.delivered_on - p.promised_on) AS days_late
FROM regions r
JOIN cities y ON y.region_id = r.id
JOIN depots d ON d.city_id = y.id
JOIN weather w ON w.depot_id = d.id
JOIN trips t ON t.depot_id = w.depot_id AND t.day = w.day
JOIN loads l ON l.depot_id = t.depot_id AND l.day = t.day AND l.trip_no = t.trip_no
JOIN parcels p ON p.shipper_id = l.shipper_id AND p.parcel_no = l.parcel_no
WHERE w.alert = 'storm' AND w.wind > 75 AND r.climate = 'cold'
GROUP BY r.name ORDER BY parcels DESC;

-- name: q07
SELECT d.code, last_scan.scanned_at, last_scan.note
FROM depots d
JOIN cities y ON y.id = d.city_id
CROSS JOIN LATERAL (SELECT s.scanned_at, s.note FROM scans s WHERE s.depot_id = d.id AND s.event = 'failed'
                    ORDER BY s.scanned_at DESC LIMIT 1) last_scan
WHERE d.id BETWEEN 120 AND 126 AND y.population > 20000 ORDER BY d.code;

-- name: q08
SELECT h.name, c.invoice_no, sum(c.amount) AS owed, count(*) AS lines
FROM charges c JOIN shippers h ON h.id = c.shipper_id
WHERE c.paid_on IS NULL AND c.billed_on < '2023-09-01'
GROUP BY h.name, c.invoice_no ORDER BY owed DESC, c.invoice_no LIMIT 40;

-- name: q09
SELECT a.depot_id, b.depot_id AS next_depot, count(*) AS bounces
FROM scans a
JOIN scans b ON b.shipper_id = a.shipper_id AND b.parcel_no = a.parcel_no AND b.scanned_at > a.scanned_at
WHERE a.event = 'misrouted' AND a.note = 'wrong cage' AND a.depot_id <= 5 AND b.depot_id <> a.depot_id
GROUP BY 1, 2 ORDER BY bounces DESC, 1, 2 LIMIT 20;

-- name: q10
SELECT p.hub_id, p.service, percentile_disc(ARRAY[0.5, 0.95]) WITHIN GROUP (ORDER BY p.delivered_on - p.booked_on) AS days,
  count(DISTINCT p.recipient_id) AS recipients
FROM parcels p
WHERE p.delivered_on IS NOT NULL AND p.booked_on >= '2024-01-01'
GROUP BY 1, 2 ORDER BY 1, 2;

-- name: q11
SELECT c.shipper_id, c.parcel_no, c.filed_on,
  (SELECT sum(g.amount) FROM charges g WHERE g.shipper_id = c.shipper_id AND g.parcel_no = c.parcel_no) AS billed
FROM claims c
WHERE c.state = 'open' AND c.cause = 'lost'
ORDER BY c.filed_on, c.shipper_id, c.parcel_no LIMIT 15;

-- name: q12
SELECT v.plate, count(*) AS parcels, sum(p.grams) / 1000 AS kilos
FROM vehicles v
JOIN trips t ON t.vehicle_id = v.id
JOIN loads l ON l.depot_id = t.depot_id AND l.day = t.day AND l.trip_no = t.trip_no
JOIN parcels p ON p.shipper_id = l.shipper_id AND p.parcel_no = l.parcel_no
WHERE v.body = 'van' AND t.kind = 'round' AND t.km > 150
GROUP BY v.plate ORDER BY kilos DESC, v.plate LIMIT 20;

-- name: q13
SELECT date_trunc('hour', s.scanned_at) AS hour, s.event, count(*) AS scans
FROM scans s
WHERE s.depot_id = 73 AND s.scanned_at >= '2024-03-04' AND s.scanned_at < '2024-03-18'
GROUP BY 1, 2 ORDER BY 1, 2;

-- name: q14
SELECT h.name, count(*) AS parcels, sum(c.amount) AS billed
FROM parcels p
JOIN shippers h ON h.id = p.shipper_id
JOIN charges c ON c.shipper_id = p.shipper_id AND c.parcel_no = p.parcel_no
WHERE p.service = 'freight' AND p.grams > 40000
  AND NOT EXISTS (SELECT 1 FROM scans s WHERE s.shipper_id = p.shipper_id AND s.parcel_no = p.parcel_no AND s.event = 'failed')
GROUP BY h.name ORDER BY billed DESC, h.name LIMIT 20;

-- name: q15
SELECT p.recipient_id, p.postcode, p.barcode,
  (SELECT count(*) FROM parcels o WHERE o.recipient_id = p.recipient_id AND o.booked_on < p.booked_on) AS earlier
FROM parcels p
WHERE p.declared_value > 1500 AND p.booked_on >= '2024-06-01' AND p.recipient_id <> 0
ORDER BY p.declared_value DESC, p.barcode LIMIT 25;

-- name: q16
SELECT depot_id, event, count(*) AS steps, avg(wait) AS wait
FROM (SELECT s.depot_id, s.event,
        s.scanned_at - lag(s.scanned_at) OVER (PARTITION BY s.shipper_id, s.parcel_no ORDER BY s.scanned_at) AS wait
      FROM scans s WHERE s.scanned_at >= '2023-12-01' AND s.scanned_at < '2024-03-01') x
WHERE wait IS NOT NULL GROUP BY 1, 2 ORDER BY steps DESC, 1, 2 LIMIT 25;

-- name: q17
SELECT k.day, count(*) AS loaded, count(DISTINCT l.shipper_id) AS shippers
FROM calendar k
JOIN loads l ON l.day = k.day
JOIN depots d ON d.id = l.depot_id
JOIN charges c ON c.shipper_id = l.shipper_id AND c.parcel_no = l.parcel_no
WHERE k.season = 'peak' AND k.quarter = 4 AND k.year = 2023 AND d.kind = 'urban' AND c.kind IN ('peak', 'carriage')
GROUP BY k.day ORDER BY k.day;

-- name: q18
SELECT t.day, t.depot_id, t.trip_no, t.delay_minutes,
  (SELECT count(*) FROM loads l WHERE l.depot_id = t.depot_id AND l.day = t.day AND l.trip_no = t.trip_no) AS parcels
FROM trips t JOIN vehicles v ON v.id = t.vehicle_id
WHERE v.plate = 'PN-0912' ORDER BY t.day DESC, t.trip_no LIMIT 15;

-- name: q19
SELECT p.postcode, count(*) AS failures, count(DISTINCT p.recipient_id) AS recipients
FROM parcels p JOIN scans s USING (shipper_id, parcel_no)
WHERE p.postcode LIKE '142-%' AND p.destination_id = 142 AND s.event = 'failed' AND s.note LIKE 'road%'
GROUP BY p.postcode ORDER BY failures DESC, p.postcode LIMIT 15;

-- name: q20
SELECT a.shipper_id, count(*) AS repeats
FROM parcels a
JOIN parcels b ON b.recipient_id = a.recipient_id AND b.booked_on > a.booked_on AND b.booked_on <= a.booked_on + 30
WHERE a.recipient_id BETWEEN 1 AND 20000 AND a.service = 'express' AND b.shipper_id <> a.shipper_id
GROUP BY a.shipper_id ORDER BY repeats DESC, a.shipper_id LIMIT 10;

-- name: q21
SELECT h.id, h.name,
  (SELECT max(c.billed_on) FROM charges c WHERE c.shipper_id = h.id) AS last_billed,
  (SELECT count(*) FROM scans s WHERE s.shipper_id = h.id AND s.event = 'failed') AS failures
FROM shippers h JOIN sectors e ON e.id = h.sector_id
WHERE e.name = 'fashion' AND h.channel = 'counter' ORDER BY h.discount DESC, h.id LIMIT 5;

-- name: q22
SELECT t.driver_id, count(*) AS claims, sum(c.payout) AS paid
FROM sectors e
JOIN shippers h ON h.sector_id = e.id
JOIN claims c ON c.shipper_id = h.id
JOIN loads l ON l.shipper_id = c.shipper_id AND l.parcel_no = c.parcel_no
JOIN trips t ON t.depot_id = l.depot_id AND t.day = l.day AND t.trip_no = l.trip_no
JOIN vehicles v ON v.id = t.vehicle_id
WHERE e.is_fragile AND c.cause = 'damaged' AND v.fuel = 'diesel' AND c.filed_on >= '2024-08-01'
GROUP BY t.driver_id ORDER BY claims DESC, t.driver_id LIMIT 20;

-- name: q23
SELECT p.service, count(*) AS parcels, avg(b.total) AS average_bill
FROM parcels p
JOIN (SELECT shipper_id, parcel_no, sum(amount) AS total FROM charges
      WHERE billed_on >= '2024-07-01' GROUP BY 1, 2) b USING (shipper_id, parcel_no)
WHERE p.hub_id = 6 GROUP BY p.service ORDER BY p.service;

-- name: q24
SELECT shipper_id, parcel_no FROM scans WHERE device_id = 512 AND scanned_at >= '2024-01-01'
INTERSECT
SELECT shipper_id, parcel_no FROM scans WHERE note = 'road closed by weather'
EXCEPT
SELECT shipper_id, parcel_no FROM claims
ORDER BY 1, 2 LIMIT 200;

-- name: q25
SELECT d.code, count(*) AS scans, count(DISTINCT (p.shipper_id, p.parcel_no)) AS parcels
FROM parcels p
JOIN scans s USING (shipper_id, parcel_no)
JOIN depots d ON d.id = s.depot_id
WHERE p.recipient_id = 0 AND p.delivered_on > p.promised_on + 6 AND d.kind = 'hub' AND d.is_automated AND d.docks > 50
GROUP BY d.code ORDER BY scans DESC;

-- name: q26
SELECT w.day, w.snow_cm,
  (SELECT count(*) FROM scans s WHERE s.depot_id = w.depot_id AND s.scanned_at >= w.day AND s.scanned_at < w.day + 1) AS scans
FROM weather w
WHERE w.depot_id = 35 AND w.alert IS NOT NULL ORDER BY w.snow_cm DESC, w.day LIMIT 8;

-- name: q27
SELECT o.name AS from_region, r.name AS to_region, count(*) AS charges, sum(c.amount) AS revenue
FROM parcels p
JOIN depots od ON od.id = p.origin_id
JOIN cities oc ON oc.id = od.city_id
JOIN regions o ON o.id = oc.region_id
JOIN depots dd ON dd.id = p.destination_id
JOIN cities dc ON dc.id = dd.city_id
JOIN regions r ON r.id = dc.region_id
JOIN charges c ON c.shipper_id = p.shipper_id AND c.parcel_no = p.parcel_no
WHERE r.name = 'Highlands' AND p.hub_id = 3 AND dd.kind = 'rural' AND p.zone = 'country'
GROUP BY 1, 2 ORDER BY revenue DESC;

-- name: q28
SELECT c.kind, count(*) AS lines, sum(c.amount) AS amount, max(s.scanned_at) AS last_delivery
FROM charges c
LEFT JOIN scans s ON s.shipper_id = c.shipper_id AND s.parcel_no = c.parcel_no AND s.event = 'delivered'
WHERE c.invoice_no = 4230 GROUP BY c.kind ORDER BY c.kind;

-- name: q29
SELECT l.depot_id, count(*) AS neighbours, count(DISTINCT l.day) AS days
FROM trips t
JOIN loads l ON l.depot_id = t.depot_id AND l.day = t.day AND l.trip_no = t.trip_no
JOIN loads n ON n.depot_id = l.depot_id AND n.day = l.day AND n.shipper_id = l.shipper_id AND n.trip_no <> l.trip_no
WHERE t.kind = 'linehaul' AND t.km > 300 AND t.day >= '2023-01-01' AND t.day < '2023-11-01'
GROUP BY l.depot_id ORDER BY l.depot_id;

-- name: q30
SELECT p.barcode, p.booked_on, p.grams
FROM parcels p
WHERE p.service = 'express' AND p.zone = 'metro' AND p.booked_on BETWEEN '2023-11-20' AND '2023-12-20'
  AND EXISTS (SELECT 1 FROM scans s WHERE s.shipper_id = p.shipper_id AND s.parcel_no = p.parcel_no AND s.scanned_at > p.promised_on + 1)
  AND NOT EXISTS (SELECT 1 FROM claims c WHERE c.shipper_id = p.shipper_id AND c.parcel_no = p.parcel_no)
ORDER BY p.booked_on, p.barcode LIMIT 50;

-- name: q31
SELECT c.invoice_no, c.parcel_no, c.amount,
  (SELECT avg(o.amount) FROM charges o WHERE o.invoice_no = c.invoice_no AND o.kind = c.kind) AS invoice_average
FROM charges c
WHERE c.kind = 'oversize' AND c.billed_on >= '2024-04-01'
ORDER BY c.amount DESC, c.invoice_no, c.parcel_no LIMIT 15;

-- name: q32
SELECT k.year, k.month,
  (SELECT count(*) FROM parcels p WHERE p.origin_id = 88 AND p.booked_on BETWEEN k.day AND k.day + 6) AS sent,
  (SELECT count(*) FROM parcels p WHERE p.destination_id = 88 AND p.delivered_on BETWEEN k.day AND k.day + 6) AS received
FROM calendar k
WHERE k.year = 2023 AND extract(day FROM k.day) = 1 ORDER BY k.day;
