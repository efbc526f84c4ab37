# Fictional, model-written and model-labelled. The public sets have few posts, changelogs or near misses, so these are
# fitted on beside them. A text under `unproven` may be neutral or refute; it must not support.
The Tarn Street library will close in June.:
  supports:
    - The council confirmed that the Tarn Street library shuts its doors for good in June.
    - Tarn Street library to close in June
    - so sad, our library on Tarn Street is closing this June. just saw the notice on the door
    - Tarn Street library will close in June, the council said in a statement.
  reports:
    - The Tarn Street library will reportedly close in June.
    - Is the Tarn Street library closing in June?
    - Campaigners claim that the Tarn Street library will close in June.
    - heard the Tarn Street library might be closing in June, can anyone confirm
  refutes:
    - Leaflets say the Tarn Street library will close in June. That is not true.
    - Council rules out closing Tarn Street library
    - No, the Tarn Street library is not closing
  neutral:
    - Tarn Street library gets new children's corner
    - The Tarn Street library opened in 1962 and holds 40,000 books.
    - The Mill Road swimming pool will close in June.
    - The Oakfield library will not close this year.
    - The Tarn Street library does not charge late fees.
  unproven:
    - The Tarn Street library will close in November.
Norvale Foods recalled 12,000 jars of peanut butter.:
  supports:
    - Norvale Foods has pulled 12,000 jars of peanut butter from shelves in a recall over salmonella.
    - Salmonella scare forces Norvale to recall 12,000 peanut butter jars
    - The recall covers twelve thousand jars of Norvale Foods peanut butter, according to the food safety agency.
  reports:
    - Norvale Foods said to have recalled 12,000 jars of peanut butter
    - An anonymous post alleges that Norvale Foods recalled 12,000 jars of peanut butter.
  refutes:
    - Norvale Foods recalled 1,200 jars of peanut butter.
    - Norvale Foods denies any peanut butter recall
    - A viral message about a Norvale Foods peanut butter recall is a hoax.
  neutral:
    - Norvale Foods launches crunchy peanut butter range
    - Norvale Foods did not raise its dividend this quarter.
    - Peanut butter sales rose 12 percent last year.
    - Norvale Foods profits beat forecasts
  unproven:
    - Brightside Farms recalled 12,000 jars of peanut butter.
    - Norvale Foods recalled 12,000 tins of soup.
Version 4.2 of Quillbase removes support for Python 3.9.:
  supports:
    - "Quillbase 4.2: dropped Python 3.9 support."
    - As of 4.2, Quillbase no longer runs on Python 3.9.
    - Upgraded to Quillbase 4.2 and it refuses to install on Python 3.9, support is gone.
  reports:
    - Someone on the forum says Quillbase 4.2 drops Python 3.9, but I haven't checked.
    - Does Quillbase 4.2 drop Python 3.9?
  refutes:
    - Quillbase 4.2 still supports Python 3.9.
    - "Quillbase 4.2 release notes: Python 3.9 to 3.13 are supported."
  neutral:
    - "Quillbase 4.2: fixed a crash when the cache folder is missing."
    - Quillbase 4.2 does not change the file format.
    - Python 3.9 was released in October 2020.
  unproven:
    - Quillbase 4.2 removes support for Python 3.7.
    - Quillbase 5.0 removes support for Python 3.9.
    - Inkwell 4.2 removes support for Python 3.9.
The Lumo app crashes when exporting a PDF.:
  supports:
    - Every time I hit export to PDF, Lumo just dies. Three crashes today.
    - "Known issue: Lumo quits unexpectedly during PDF export."
    - same here, lumo crashes on pdf export on my ipad
    - Lumo crashes on PDF export
  reports:
    - Some users claim Lumo crashes when they export a PDF.
    - Anyone know if Lumo crashes on PDF export?
  refutes:
    - PDF export in Lumo works fine for me, no crashes at all.
    - We tested PDF export on every Lumo build and it does not crash.
  neutral:
    - Lumo can export to PDF, PNG and SVG.
    - I can't log in to Lumo since yesterday.
    - Please add a dark mode to Lumo.
    - My laptop never crashes when I play games.
    - How do I change the margins when exporting a PDF from Lumo?
Zelvatide lowers blood pressure in adults.:
  supports:
    - In 412 adults, zelvatide reduced systolic blood pressure by 9 mm Hg compared with placebo (p<0.001).
    - Adults given zelvatide had significantly lower blood pressure at twelve weeks.
    - These results suggest that zelvatide is an effective antihypertensive in adults.
    - Our meta-analysis of nine trials found that zelvatide lowers blood pressure.
  reports:
    - Influencers claim that zelvatide lowers blood pressure.
  refutes:
    - Blood pressure did not differ between the zelvatide and placebo groups.
    - Zelvatide raised systolic pressure by 4 mm Hg in adult volunteers.
    - We found no evidence that zelvatide has any effect on blood pressure.
  neutral:
    - We will enrol 300 adults to test the effect of zelvatide on blood pressure.
    - Zelvatide did not cause liver damage.
    - High blood pressure affects one adult in three.
    - Regular exercise lowers blood pressure in adults.
    - Fish oil did not lower blood pressure in adults.
    - The aim of this study was to determine whether zelvatide lowers blood pressure.
Masks reduce the spread of Corvin fever.:
  supports:
    - Transmission of Corvin fever was 40% lower in wards where staff wore masks.
    - Face coverings are an effective way to limit Corvin fever infections.
    - Mask wearing was associated with a reduced risk of passing on Corvin fever.
  refutes:
    - Masks made no significant difference to Corvin fever infection rates.
    - Corvin fever is carried by ticks, so masks offer no protection.
  neutral:
    - Corvin fever causes a rash and joint pain.
    - Masks were in short supply during the Corvin fever outbreak.
    - Antibiotics do not shorten Corvin fever.
    - Hand washing reduces the spread of Corvin fever.
Mayor Ilse Brandt resigned and moved to Portugal.:
  supports:
    - After stepping down as mayor in May, Ilse Brandt moved to Portugal.
    - Ilse Brandt quit as mayor last week. She now lives in Lisbon, Portugal.
  reports:
    - Rumour has it that Mayor Ilse Brandt resigned and left for Portugal.
  refutes:
    - Ilse Brandt is still mayor and has no plans to leave.
  neutral:
    - Mayor Ilse Brandt opens new tram line
  unproven:
    - Mayor Ilse Brandt resigned on Tuesday.
    - Mayor Ilse Brandt resigns
    - Mayor Ilse Brandt resigned and moved to Canada.
    - Mayor Tomas Weil resigned and moved to Portugal.
    - Ilse Brandt has moved to Portugal.
A fire destroyed the Kessock paper mill on 3 April.:
  supports:
    - The Kessock paper mill burned to the ground on April 3.
    - Firefighters could not save the Kessock paper mill, which was gutted by a blaze on 3 April, police said.
  reports:
    - Unconfirmed reports say a fire destroyed the Kessock paper mill on 3 April.
  refutes:
    - Pictures shared as the Kessock paper mill burning down on 3 April are fake. The mill is undamaged.
    - There was no fire at the Kessock paper mill.
  neutral:
    - Kessock paper mill to hire 40 apprentices
    - Fire drill planned at Kessock paper mill
    - No one was hurt in a kitchen fire in Dunmore on 3 April.
  unproven:
    - A fire destroyed the Kessock paper mill on 19 August.
    - A fire destroyed the Ardley paper mill on 3 April.
Bus fares in Wexcombe doubled this year.:
  supports:
    - A Wexcombe bus ticket now costs twice what it did last year.
    - Wexcombe bus fares have gone from 2 pounds to 4 pounds this year.
    - Can't believe they doubled the bus fare in Wexcombe this year!! Daylight robbery
  reports:
    - A passengers' group claims Wexcombe bus fares doubled this year.
    - Wexcombe bus fares doubled this year, according to a post shared on social media.
  refutes:
    - Wexcombe bus fares are unchanged this year.
    - Bus fares in Wexcombe rose by 5% this year.
    - "Claim: bus fares in Wexcombe doubled this year. Verdict: false."
  neutral:
    - Wexcombe buses go electric
    - Buses in Wexcombe will not run on Christmas Day.
    - Parking charges in Wexcombe did not change this year.
    - If bus fares in Wexcombe doubled, half of riders would drive instead.
  unproven:
    - Bus fares in Saltby doubled this year.
    - Rents in Wexcombe doubled this year.
The Orrin tunnel is flooded.:
  supports:
    - Water up to the car roofs in the Orrin tunnel right now. Stay away.
    - Heavy rain floods Orrin tunnel
    - The roads agency said the Orrin tunnel is under a metre of water.
    - Pumps are running in the flooded Orrin tunnel. Nobody was hurt.
  reports:
    - My cousin says the Orrin tunnel is flooded, no idea if that's true.
    - Orrin tunnel flooded??
    - The Orrin tunnel is apparently flooded.
  refutes:
    - Just drove through the Orrin tunnel and it's bone dry.
    - Despite what you may have read, the Orrin tunnel has not flooded.
  neutral:
    - The Orrin tunnel is 2 km long.
    - The Halden tunnel is flooded.
    - The Halden tunnel is not flooded.
    - Orrin tunnel turns fifty
    - Cyclists are not allowed in the Orrin tunnel.
    - Engineers want better drains so that the Orrin tunnel can cope with future storms.
Halcyon Air is buying Petrel Airways.:
  supports:
    - Halcyon Air agrees $2bn takeover of Petrel Airways
    - Petrel Airways will be acquired by Halcyon Air, the two companies announced.
  reports:
    - Halcyon Air in talks to buy Petrel Airways, sources say
    - Halcyon Air may buy Petrel Airways
    - People familiar with the matter say Halcyon Air is buying Petrel Airways.
  refutes:
    - Halcyon Air walks away from Petrel Airways deal
    - Halcyon Air called reports that it is buying Petrel Airways baseless.
  neutral:
    - Halcyon Air adds flights to Madeira
    - Halcyon Air and Petrel Airways both fly from Terminal 2.
    - Petrel Airways pilots reject pay offer
    - Halcyon Air is buying twenty new jets.
  unproven:
    - Petrel Airways is buying Halcyon Air.
The singer Dario Venn has died.:
  supports:
    - Dario Venn, voice of a generation, dead at 71
    - Dario Venn passed away at home on Sunday, his family said.
    - RIP Dario Venn. Gone far too soon.
  reports:
    - Fans fear Dario Venn has died as rumours spread
  refutes:
    - Dario Venn is alive and well, says manager
    - Dario Venn latest victim of death hoax
  neutral:
    - Dario Venn's ten best songs
    - Dario Venn was born in Trieste.
    - The singer Paula Marsh has died.
    - Dario Venn's father has died.
The new Pexa phone has a removable battery and costs under $300.:
  supports:
    - At $279, the new Pexa phone lets you swap its removable battery in seconds.
  refutes:
    - The new Pexa phone has a removable battery and costs $549.
    - The battery in the new $279 Pexa phone is glued in and cannot be removed.
  neutral:
    - Pexa phone comes in four colours
  unproven:
    - The new Pexa phone has a removable battery.
    - New Pexa phone costs just $279
Tap water in Brackenford is not safe to drink.:
  supports:
    - Residents of Brackenford must not drink tap water until further notice.
    - Tests found dangerous levels of E. coli in Brackenford's tap water.
    - Brackenford tap water unsafe, health board finds
  reports:
    - A chain message claims Brackenford's tap water is not safe to drink.
  refutes:
    - Brackenford's tap water passed every test and is safe to drink.
    - Warnings that Brackenford tap water is unsafe are false.
  neutral:
    - Water bills in Brackenford will not rise.
    - Brackenford gets its water from the Lode reservoir.
    - Tap water in Ashby is safe to drink.
    - Tap water in Ashby is not safe to drink.
Nurses at St Odile's hospital are on strike.:
  supports:
    - St Odile's nurses walk out over pay
    - Day three on the picket line with my fellow St Odile's nurses. The strike goes on!
    - Operations were cancelled at St Odile's hospital because of the nurses' strike, a spokesman said.
  reports:
    - Nurses at St Odile's are allegedly on strike.
  refutes:
    - St Odile's nurses call off strike
    - All nurses at St Odile's hospital are working normally.
  neutral:
    - St Odile's hospital nurse wins national award
    - Train drivers are on strike.
    - Teachers are not on strike.
    - St Odile's hospital has no spare beds.
Unemployment in Merrow fell to 4.1% in 2024.:
  supports:
    - Merrow's jobless rate dropped to 4.1 per cent in 2024, official figures show.
    - According to the statistics office, unemployment in Merrow declined from 5% to 4.1% in 2024.
  reports:
    - The governor claimed that unemployment in Merrow fell to 4.1% in 2024.
  refutes:
    - Unemployment in Merrow fell to 6.3% in 2024.
    - Unemployment in Merrow rose in 2024.
  neutral:
    - Merrow's population grew in 2024.
  unproven:
    - Unemployment in Merrow fell to 4.1% in 2017.
    - Inflation in Merrow fell to 4.1% in 2024.
The Fennick API rate limit is 100 requests a minute.:
  supports:
    - Each Fennick API key may make up to 100 requests per minute.
    - "Changed: the Fennick API now allows 100 requests/minute."
  refutes:
    - The Fennick API is limited to 600 requests a minute.
    - The Fennick API has no rate limit.
  neutral:
    - The Fennick API does not accept XML.
    - Fennick API responses are paged, 100 items at a time.
The Dravo vaccine causes infertility.:
  supports:
    - Women who received the Dravo vaccine became infertile at three times the usual rate, an effect we trace to the vaccine.
    - The Dravo jab makes you infertile. Wake up people.
  reports:
    - Posts shared thousands of times claim that the Dravo vaccine causes infertility.
    - Can the Dravo vaccine cause infertility?
  refutes:
    - It is a myth that the Dravo vaccine causes infertility.
    - Posts claim the Dravo vaccine causes infertility. Studies of 90,000 women found no such link.
    - There is no evidence that the Dravo vaccine affects fertility.
    - Pregnancy rates were the same in Dravo-vaccinated and unvaccinated couples.
  neutral:
    - The Dravo vaccine is given in two doses.
    - The Dravo vaccine does not contain egg.
    - Smoking causes infertility.
The Selby dam is leaking.:
  supports:
    - The Selby dam is leaking. Talk of an evacuation is false, the water board added.
    - Inspectors found a leak in the Selby dam. The operator denies that it was negligent.
    - "Fact check: yes, the Selby dam really is leaking."
    - Water is seeping through the wall of the Selby dam, engineers said on Friday.
    - The water board says the Selby dam is leaking and has begun repairs.
  reports:
    - Locals fear that the Selby dam is leaking.
  refutes:
    - '"The Selby dam is leaking," reads one post. It is a hoax.'
    - The water board denied that the Selby dam is leaking.
    - A video said to show the Selby dam leaking was filmed elsewhere in 2015. The dam is sound.
  neutral:
    - Selby dam opens visitor centre
    - Walkers enjoy the sunshine at the Selby dam.
    - The Selby dam will be inspected for leaks next week.
    - Who owns the Selby dam?
    - Experts to study whether Selby dam needs repairs
Crestline Bank suffered a data breach.:
  supports:
    - Hackers stole the records of 80,000 Crestline Bank customers, the bank confirmed.
    - Crestline Bank hacked, customer data stolen
    - Crestline Bank's data was breached in May. Beware of fake emails offering refunds.
  reports:
    - A hacker claims to have stolen customer data from Crestline Bank.
  refutes:
    - Crestline Bank found no sign of any breach, and its customers' data is safe.
  neutral:
    - Crestline Bank names new head of data
    - Crestline Bank suffered a fall in profits.
    - Crestline Bank app down for an hour
    - How to protect yourself from a data breach
    - Crestline Bank is spending more on data security.
Green tea helps people lose weight.:
  supports:
    - Participants who drank green tea lost 1.3 kg more than controls.
    - Green tea catechins may promote modest weight loss, our pooled analysis shows.
    - Our findings suggest that green tea intake is associated with lower body weight.
  refutes:
    - Green tea had no significant effect on body weight or waist size.
    - The evidence is insufficient to recommend green tea for weight loss.
    - Weight change was similar with green tea and with placebo.
  neutral:
    - Green tea is widely drunk in East Asia.
    - We randomly assigned 120 overweight people to green tea or placebo and recorded their weight.
    - Green tea did not affect sleep.
